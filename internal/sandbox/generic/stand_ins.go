package generic

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// plausible holds, by schema, the fields that a stand-in needs to be of use.
var plausible = map[string]string{
	"cloudkms.CryptoKey":        `{"purpose": "ENCRYPT_DECRYPT"}`,
	"iam.Role":                  `{"includedPermissions": ["resourcemanager.projects.get"]}`,
	"pubsub.Subscription":       `{"topic": "` + deletedTopic + `"}`,
	"secretmanager.Secret":      `{"replication": {"automatic": {}}}`,
	"sqladmin.DatabaseInstance": `{"settings": {"tier": "db-f1-micro"}}`,
	clusterSchema:               `{"initialNodeCount": 1}`,
	poolSchema:                  `{"initialNodeCount": 1}`,
	runService:                  `{"template": {"containers": [{"image": "us-docker.pkg.dev/cloudrun/container/hello"}]}}`,
}

// AccountName gives the name of the service account with that address, or "" for one that no client can make.
func AccountName(email string) string {
	_, domain, _ := strings.Cut(email, "@")
	project, made := strings.CutSuffix(domain, accountDomain)
	if !made || serviceAgent.MatchString(email) || email == core.User(project) {
		return ""
	}
	return "projects/" + project + "/serviceAccounts/" + email
}

// StandIn makes up the object that a get names, if there is none.
func StandIn(cloud *core.Cloud, get *core.Call, _ rehearsal.Hint) error {
	c := &call{service: service{Cloud: cloud}, Call: get, collection: collectionOf(get.Method)}
	if c.collection == nil || c.find(c.target()) != nil {
		return nil
	}
	key, id, body := c.target(), strings.ReplaceAll(idOf(c.target()), "%2F", "/"), object{}
	if text := plausible[c.schema]; text != "" {
		body = parse(text)
	}
	switch c.schema {
	case projectV1, projectV3:
		c.ensureProject(id)
		c.NoteStandIn(key, "//cloudresourcemanager"+hostSuffix+"/"+nameOf(key))
		return nil
	case "iam.ServiceAccount":
		if name := AccountName(id); name != "" {
			key = keyPrefix + "iam/" + name
			c.Params["projectsId"] = projectOf(key)
		}
	case "sqladmin.User":
		id, body["host"], _ = strings.Cut(c.Params["name"], "/") // A hint gives it as NAME/HOST.
	}
	// The service's conduct completes it if it can. Otherwise it is kept as it is.
	if c.Try(func() error { return c.makeUp(&key, id, body.Clone()) }) != nil {
		body.Fill(c.conduct().defaults)
		c.setName(body, key, id)
		c.stampNew(body, key)
		if c.schema == "iam.ServiceAccount" {
			body["email"] = id
		}
		if err := c.store(key, body, ""); err != nil {
			return err
		}
	}
	c.NoteStandIn(key, "//"+c.Method.Document.Host()+"/"+nameOf(key))
	return nil
}

// makeUp sets key to where the object was stored.
func (c *call) makeUp(key *string, id string, body object) error {
	if c.schema == "iam.ServiceAccount" && AccountName(id) != "" {
		id, _, _ = strings.Cut(id, "@")
	}
	made, err := c.add(strings.TrimSuffix(*key, "/"+idOf(*key)), id, body, "")
	switch {
	case err != nil:
	case c.schema == "secretmanager.Secret":
		_, err = c.addChild(made, "versions", "1", object{private: object{"number": "1", "text": core.StandInText}})
	case c.schema == runService:
		err = applyRunService(c.service, &core.Work{Verb: verbCreate, Target: made, Applied: true})
	}
	if err == nil {
		*key = made
	}
	return err
}
