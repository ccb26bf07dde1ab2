package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
)

const cloudScope = "https://www.googleapis.com/auth/cloud-platform"

// environmentKey returns the credentials that Terraform's or gcloud's variables name.
func environmentKey() (key, error) {
	if token := firstSet("GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN"); token != "" {
		return key{"access_token": token}, nil
	}
	for _, name := range []string{
		"GOOGLE_CREDENTIALS", "GOOGLE_CLOUD_KEYFILE_JSON", "GCLOUD_KEYFILE_JSON",
		"GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE",
	} {
		found, err := readKey(os.Getenv(name), "")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, nil
}

var errNoCredentials = errors.New("no credentials were found; set gcp_config.auth or GOOGLE_APPLICATION_CREDENTIALS, " +
	"or run `gcloud auth application-default login`")

// defaultCredentials looks in gcloud's file, and then asks the metadata server.
func defaultCredentials(ctx context.Context) (oauth2.TokenSource, key, error) {
	credentials, err := google.FindDefaultCredentials(ctx, cloudScope)
	if err != nil {
		return nil, nil, errNoCredentials
	}
	found, err := parseKey(credentials.JSON)
	if err != nil { // the metadata server has no document
		found = key{}
	}
	found["project_id"] = cmp.Or(credentials.ProjectID, found.field("project_id"))
	return credentials.TokenSource, found, nil
}

type identity struct {
	tokens oauth2.TokenSource
	key    key
	// quotaProject is billed for the calls, if it is not the caller's own.
	quotaProject string
}

func (c *Client) loadCredentials(ctx context.Context, access Access) error {
	given, err := readKey(access.Auth, access.Dir)
	c.secrets = append(given.secrets(), inlineSecrets(access.Auth)...)
	if access.Rehearsal { // the key may be missing or fake
		c.project = cmp.Or(given.field("project_id"), "sandbox-project")
		c.signIn = func() (identity, error) { return identity{}, nil }
		return nil
	}
	c.project = cmp.Or(given.field("project_id"), environmentProject())
	if given == nil && err == nil {
		given, err = environmentKey()
		c.project = cmp.Or(c.project, given.field("project_id"))
	}
	var tokens oauth2.TokenSource
	if given != nil {
		tokens, err = given.tokens(ctx)
	}
	if err != nil {
		return err
	}
	c.signIn = sync.OnceValues(func() (who identity, err error) {
		who = identity{tokens: tokens, key: given}
		if tokens == nil {
			who.tokens, who.key, err = defaultCredentials(ctx)
		}
		who.quotaProject = who.key.field("quota_project_id")
		if account := cmp.Or(access.Impersonate, environmentImpersonation()); account != "" && err == nil {
			who.tokens, err = impersonate(ctx, who.tokens, account, c.roots.iam)
			who.quotaProject = "" // it was the user's, which the account may not use
		}
		who.quotaProject = cmp.Or(os.Getenv("GOOGLE_CLOUD_QUOTA_PROJECT"), who.quotaProject)
		return who, err
	})
	return nil
}
