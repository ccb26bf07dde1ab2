package acceptance

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// versions are those of the further APIs that scenarios use.
var versions = map[string]string{
	"cloudkms": "v1", "cloudresourcemanager": "v1", "container": "v1", "iam": "v1", "logging": "v2", "monitoring": "v3",
	"pubsub": "v1", "run": "v2", "secretmanager": "v1", "sqladmin": "v1", "storage": "v1",
}

// keyRing is the one that all scenarios share, since it can never be deleted.
const keyRing = "provision-acceptance"

// serviceObjects is [project.objects] for those APIs.
func (p *project) serviceObjects(collection string) ([]e2e.Object, error) {
	api, field, _ := strings.Cut(collection, "/")
	root, query := "/"+api+"/"+versions[api], ""
	target := root + "/projects/" + p.id + "/" + field
	switch field {
	case "services":
		target = root + "/projects/" + p.id + "/locations/" + p.region() + "/services"
	case "clusters":
		target = root + "/projects/" + p.id + "/locations/" + p.zone + "/clusters"
	case "cryptoKeys":
		target = root + "/projects/" + p.id + "/locations/" + p.region() + "/keyRings/" + keyRing + "/cryptoKeys"
		if ring, err := p.call(http.MethodGet, path.Dir(target), nil); isMissing(ring) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	case "sqlInstances":
		target, field = path.Dir(target)+"/instances", "items"
	case "buckets":
		target, query, field = root+"/b", "?project="+p.id, "items"
	case "roles":
		query = "?view=FULL"
	case "serviceAccounts":
		field = "accounts"
	case "groups":
		field = "group"
	}
	objects, err := p.list(http.MethodGet, target+query, field)
	for _, object := range objects {
		object["selfLink"] = target + "/" + url.PathEscape(path.Base(e2e.Text(object["name"])))
	}
	return slices.DeleteFunc(objects, isSpent), err
}

func isMissing(reply e2e.Object) bool { return e2e.Text(e2e.At(reply, "error.code")) == "404" }

// isSpent reports whether an object cannot be deleted, and is as good as gone.
func isSpent(object e2e.Object) bool {
	return object["kind"] == "cloudkms#keyRing" || strings.HasPrefix(e2e.Text(e2e.At(object, "primary.state")), "DESTROY")
}

// removeFromService is [project.remove] for those APIs.
func (p *project) removeFromService(object e2e.Object) error {
	link := e2e.Text(object["selfLink"])
	if object["primary"] != nil {
		_, err := p.call(http.MethodPost, "/cloudkms/v1/"+e2e.Text(e2e.At(object, "primary.name"))+":destroy", "{}")
		return err
	}
	if object["kind"] == "storage#bucket" {
		held, err := p.list(http.MethodGet, link+"/o?versions=true", "items")
		for _, each := range held {
			_, failure := p.call(http.MethodDelete, link+"/o/"+url.PathEscape(e2e.Text(each["name"]))+"?generation="+e2e.Text(each["generation"]), nil)
			err = errors.Join(err, failure)
		}
		if err != nil {
			return err
		}
	}
	reply, err := p.call(http.MethodDelete, link, nil)
	// Each API has operations of its own, so the object itself is watched.
	slow := regexp.MustCompile(`^/(run|container|sqladmin)/`).MatchString(link)
	for pauses := new(pause.Backoff); slow && err == nil && pauses.Pause(context.Background(), 30*time.Minute); {
		reply, err = p.call(http.MethodGet, link, nil)
	}
	if isMissing(reply) {
		return nil
	}
	return err
}
