package sql

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func user() *lifecycle.Type {
	named := generic.Named(`[^/]{1,128}`, "at most 128 characters, and no slash", byNode)
	return generic.Typed{
		Type: lifecycle.Type{Module: "sql.user"}, Table: users, Parent: instanceOf, Fixed: "type",
		Name: func(s *lifecycle.Spec, given string) string {
			if host := strings.ToLower(s.Text("host")); host != "" && host != anyHost {
				return named(s, given) + "/" + host
			}
			return named(s, given)
		},
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			if strings.HasPrefix(fields.Text(s.Setting("type")), "CLOUD_IAM") {
				return nil
			}
			return object{"password": s.Password("password", "password")}
		},
		Names: func(ref gcp.Ref) object { return object{"name": identityOf(ref)["name"]} },
		Shape: func(k *apikind.Kind) { k.Refusal, k.Naming, k.IDName = "", apikind.InBody, "name" },
		Adapt: func(api *generic.API, conventions *mutation.Conventions) {
			conventions.API = userAPI{*api}
			conventions.Rules.WriteOnly, conventions.Rules.Chosen = []string{"password"}, []string{"password"}
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.Serves, kind.Dormant, kind.ReviewDeletion = true, whileStopped, afterFinalBackup
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request {
				return []gcp.Request{callUser(http.MethodPut, e.Ref, e.Live, fields.Without(api.Writable(e.Next), "etag"))}
			}
		},
	}.Build()
}

// anyHost is what MySQL gives a user by default. The other engines have no hosts.
const anyHost = "%"

// identityOf returns the name and any host of a user, which its ref has as NAME/HOST.
func identityOf(ref gcp.Ref) object {
	name, host, _ := strings.Cut(generic.NameOf(ref), "/")
	return generic.Fields(object{"name": name, "host": host})
}

// userAPI reaches users, which have no URLs of their own.
type userAPI struct{ generic.API }

func (a userAPI) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (object, error) {
	page, err := a.API.Get(ctx, get, gcp.Ref(ref.Siblings()))
	wanted := identityOf(ref)
	for _, each := range fields.Objects(page, "items") {
		// MySQL keeps only the start of an IAM user's address as its name.
		if (each["name"] == wanted["name"] || each["iamEmail"] == wanted["name"]) && strings.EqualFold(cmp.Or(fields.String(each, "host"), anyHost), cmp.Or(fields.String(wanted, "host"), anyHost)) {
			return each, nil
		}
	}
	return nil, err
}

func (a userAPI) Insert(ref gcp.Ref, body object) gcp.Request {
	request := a.API.Insert(ref, body)
	maps.Copy(request.Body, identityOf(ref))
	return request
}

func (userAPI) Delete(ref gcp.Ref, live object) gcp.Request {
	return callUser(http.MethodDelete, ref, live, nil)
}

// callUser calls the collection, and names the user in the query.
func callUser(method string, ref gcp.Ref, user, body object) gcp.Request {
	request := generic.Find(users).Call("delete", gcp.Ref(ref.Siblings()), body)
	request.Method, request.Query = method, map[string]string{"name": fields.String(user, "name"), "host": fields.String(user, "host")}
	return request
}
