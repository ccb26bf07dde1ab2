package generic

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// API reaches the objects of a kind.
type API struct {
	gce.API
	Kind *apikind.Kind
	// Parameters go with each request whose method takes them.
	Parameters Object
	// SendsName says that the user has chosen a name, which a kind of unclear naming is then sent.
	SendsName bool
	// Mask, if set, takes the place of an update's own mask. With Whole, an update has none, and sends the whole object.
	Mask  string
	Whole bool
	// Recognise, if set, says whether a listed object came from an open insert, for a kind that has no mark.
	Recognise func(open *mutation.Record, live Object) bool
}

// Path returns what a request says for a ref, or for the collection that [gcp.Ref.Siblings] gives.
func (a API) Path(ref gcp.Ref) string {
	if a.Kind.Bare() {
		return string(ref)
	}
	return "//" + ref.Host() + "/" + a.Kind.Prefix + ref.Relative()
}

// Get implements [mutation.API].
func (a API) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (Object, error) {
	return get(ctx, gcp.Ref(a.Path(ref)))
}

// Insert implements [mutation.API].
func (a API) Insert(ref gcp.Ref, body Object) gcp.Request {
	k, own := a.Kind, Object{}
	if k.Naming == apikind.InQuery || k.Naming == apikind.InWrapper {
		own[k.IDName] = NameOf(ref)
	}
	if isAccount(k) {
		own[k.IDName], _, _ = strings.Cut(NameOf(ref), "@")
	}
	body = fields.Clone(body)
	switch name := apispec.Fields(k.Get.Response)["name"]; {
	case k.Naming == apikind.InBody && k.IDName != "name":
		body[k.IDName] = NameOf(ref)
	case k.Naming == apikind.InBody, name.Required && !k.ServerNamed(), k.Naming == apikind.Unclear && a.SendsName:
		if body["name"] = NameOf(ref); name.IsPath {
			body["name"], _ = url.PathUnescape(ref.Relative()) // Child has escaped it
		}
	}
	request := a.request(k.Insert, ref, body, own)
	if request.Once = k.ServerNamed() && !request.SendsID; k.Naming != apikind.InPath {
		request.Path = a.Path(gcp.Ref(ref.Siblings()))
	}
	return request
}

// Delete implements [mutation.API].
func (a API) Delete(ref gcp.Ref, live Object) gcp.Request {
	return a.request(a.Kind.Delete, ref, nil, fields.Pick(live, "etag"))
}

// Call returns the request that calls a method of the kind's collection on an object, such as :setSize.
func (a API) Call(verb string, ref gcp.Ref, body Object) gcp.Request {
	methods := a.Kind.Document.Methods()
	m := methods[slices.IndexFunc(methods, func(m *apispec.Method) bool { return m.Resource() == a.Kind.Collection && m.Verb() == verb })]
	request := gcp.Request{Method: m.HTTPMethod, Path: a.Path(ref), Body: body, Poll: a.poll(m, ref)}
	if _, custom, isCustom := strings.Cut(m.Path, ":"); isCustom {
		request.Path += ":" + custom
	}
	return request
}

// request calls a method on an object. Of the user's parameters and our own, it passes those that the method takes.
func (a API) request(m *apispec.Method, ref gcp.Ref, body, own Object) gcp.Request {
	request := gcp.Request{Method: m.HTTPMethod, Path: a.Path(ref), Body: body}
	if wrapper := a.Kind.Wrapper(m); wrapper != "" {
		request.Body = Object{wrapper: body}
	}
	query := map[string]string{}
	for name, value := range fields.Merge(a.Parameters, own) {
		if found, inWrapper := a.Kind.Takes(m, name); inWrapper {
			request.Body[name] = value
		} else if found {
			query[name] = fields.Text(value)
		}
	}
	if len(query) > 0 {
		request.Query = query
	}
	if _, takesID := m.Query()["requestId"]; !a.Kind.Bare() {
		request.SendsID, request.Poll = takesID, a.poll(m, ref)
	}
	return request
}

// poll is [gcp.Request.Poll].
func (a API) poll(m *apispec.Method, ref gcp.Ref) string {
	if !a.Kind.IsOperation(m) || a.Kind.Operations(m) == nil {
		return ""
	}
	steps, within := strings.Split(*a.Kind.Operations(m), "/"), strings.Split(ref.Relative(), "/")
	for i, step := range steps {
		if step == "*" {
			steps[i] = within[i]
		}
	}
	return "//" + ref.Host() + "/" + a.Kind.Prefix + strings.Join(steps, "/")
}

// named is [mutation.Conventions.Named].
func (a API) named(ref gcp.Ref, reply Object) gcp.Ref {
	if a.Kind.IsOperation(a.Kind.Insert) {
		reply = Object{"name": cmp.Or(fields.String(reply, "response.name"), fields.String(reply, "metadata.target"))}
	}
	return a.Sibling(ref, reply)
}

// Sibling returns the ref of an object in the same collection as another, or "". It keeps
// that one's parent, since a server may write the project's number for its id.
func (a API) Sibling(of gcp.Ref, live Object) gcp.Ref {
	name := a.Name(live)
	if name == "" {
		return ""
	}
	parent, _, _ := of.Split()
	return Child(a.Kind, parent.Relative(), name)
}

// Name implements [mutation.API].
func (a API) Name(live Object) string {
	name := fields.String(live, NameField(a.Kind))
	if at := strings.LastIndex("/"+name, "/"+a.Kind.Segment+"/"); at >= 0 {
		return name[at+len(a.Kind.Segment)+1:]
	}
	return name
}

// Ref implements [mutation.API].
func (API) Ref(live Object) gcp.Ref { return gcp.Ref(fields.String(live, FullResourceName)) }

// Complete implements [mutation.API].
func (a API) Complete(ref gcp.Ref, body, live Object) ([]string, []gcp.Request) {
	if a.Kind.SetLabels == nil {
		return nil, nil
	}
	return a.API.Complete(ref, body, live)
}

// Check implements [mutation.API]. The name is the ref's.
func (a API) Check(_ inputs.Reader, body Object) {
	delete(body, NameField(a.Kind))
}

// freeText are the fields that hold the user's own data, in which a URL ties the object to nothing.
var freeText = strings.Fields("value description annotations metadata env args command environmentVariables")

// Uses implements [mutation.API].
func (a API) Uses(body, live Object) []gcp.Ref {
	return a.API.Uses(fields.As[Object](jsontree.Rewrite(body, func(_ any, path []string) (any, bool) {
		return "", len(path) > 0 && slices.Contains(freeText, path[len(path)-1])
	})), live)
}

// NameField returns the field that holds an object's name.
func NameField(k *apikind.Kind) string {
	if k.Naming == apikind.InBody {
		return k.IDName
	}
	return "name"
}

// Predict implements [mutation.API].
func (a API) Predict(ref gcp.Ref, _ Object) Object {
	if a.Kind.Document.API == "compute" {
		return a.API.Predict(ref, nil)
	}
	return Object{}
}
