package gcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"path"
	"strings"

	"cloud.google.com/go/compute/metadata"
)

// Principal signs in, and returns the address of the account that calls are made as.
// That is "" if the credentials do not tell, as a bare token and a rehearsal do not.
func (c *Client) Principal(ctx context.Context) (string, error) {
	who, err := c.signIn()
	if err != nil || who.tokens == nil {
		return "", err
	}
	token, err := who.tokens.Token()
	if err != nil {
		return "", tokenError(err)
	}
	federated, _ := strings.CutSuffix(who.key.field("service_account_impersonation_url"), ":generateAccessToken")
	_, federated = path.Split(federated)
	idToken, _ := token.Extra("id_token").(string)
	email := cmp.Or(c.access.Impersonate, environmentImpersonation(), federated, who.key.field("client_email"), emailIn(idToken), who.key.field("account"))
	if email == "" && token.Extra("oauth2.google.tokenSource") == "compute-metadata" {
		email, _ = metadata.EmailWithContext(ctx, "default") // the token is good without it
	}
	return email, nil
}

// emailIn reads an ID token. It came straight from Google and is only shown, so its signature is not checked.
func emailIn(idToken string) string {
	_, rest, _ := strings.Cut(idToken, ".")
	payload, _, _ := strings.Cut(rest, ".")
	var claims struct{ Email string }
	if text, err := base64.RawURLEncoding.DecodeString(payload); err != nil || json.Unmarshal(text, &claims) != nil {
		return ""
	}
	return claims.Email
}
