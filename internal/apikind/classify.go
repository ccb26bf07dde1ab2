package apikind

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var (
	placeholder = lazy.Compile(`\{[^}]*\}`)
	prefix      = regexp.MustCompile(`^([a-z]+/)*v\d\w*/`)
)

// Template returns a method's path with * for each variable.
func Template(m *apispec.Method) string { return placeholder.ReplaceAllString(m.Path, "*") }

// classify returns the kind of a collection with those methods, by their verbs, or nil if it is none.
func classify(methods map[string]*apispec.Method) *Kind {
	k := &Kind{Insert: cmp.Or(methods["create"], methods["insert"]), Get: methods["get"], Delete: methods["delete"]}
	if k.Insert == nil || k.Get == nil || k.Delete == nil {
		return nil
	}
	k.Document, k.Collection = k.Get.Document, k.Get.Resource()
	k.findPaths()
	if k.Refusal = cmp.Or(k.exception(), k.irregularity()); k.Refusal != "" {
		return k
	}
	k.findNaming()
	k.findOtherMethods(methods)
	k.findMarks()
	return k
}

func (k *Kind) findPaths() {
	object := Template(k.Get)
	k.Prefix = prefix.FindString(object)
	parent, segment := path.Split(path.Dir(strings.TrimPrefix(object, k.Prefix)))
	k.Parent, k.Segment = strings.TrimSuffix(parent, "/"), segment
}

func (k *Kind) irregularity() string {
	object, insert := Template(k.Get), Template(k.Insert)
	switch {
	case !strings.HasSuffix(object, "/*") || k.Segment == "*" || k.Segment == "." || Template(k.Delete) != object || k.Delete.HTTPMethod != http.MethodDelete,
		insert != object && insert+"/*" != object, k.Get.HTTPMethod != http.MethodGet:
		return "its methods do not share one path"
	case k.Insert.Request != k.Get.Response && k.Wrapper(k.Insert) == "" || len(apispec.Fields(k.Get.Response)) == 0:
		return "what creates it is not what is read back"
	case k.Bare() && !strings.HasPrefix(k.Parent, "projects/"):
		return "it belongs to an organisation, whose operations are of another style"
	case k.IsOperation(k.Insert) && !k.Bare() && k.Operations(k.Insert) == nil:
		return "its document has no method that reads its operations"
	}
	return ""
}

func (k *Kind) findNaming() {
	name, hasName := apispec.Fields(k.Get.Response)["name"]
	var wrapper map[string]apispec.Field
	if k.Wrapper(k.Insert) != "" {
		wrapper = apispec.Fields(k.Insert.Request)
	}
	switch query, beside := k.idAmong(k.Insert.Query()), k.idAmong(wrapper); {
	case Template(k.Insert) == Template(k.Get):
		k.Naming = InPath
	case nameFields[k.String()] != "":
		k.Naming, k.IDName = InBody, nameFields[k.String()]
	case query != "":
		k.Naming, k.IDName = InQuery, query
	case beside != "":
		k.Naming, k.IDName = InWrapper, beside
	case !hasName:
		k.Refusal = "its objects have no name"
	case name.ByServer:
		k.Naming = ByServer
	case name.ByClient, name.Required && !name.IsPath, clientNamed.MatchString(k.String()):
		k.Naming, k.IDName = InBody, "name"
	default:
		k.Naming, k.IDName = Unclear, "name"
	}
}

// notIDs look like the parameter that names a new object, and are not.
var notIDs = strings.Fields("requestId projectId locationId clientOperationId externalId")

// idAmong finds the parameter that names a new object, such as instanceId.
func (k *Kind) idAmong(parameters map[string]apispec.Field) (best string) {
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		noun, isID := strings.CutSuffix(name, "Id")
		if !isID {
			noun, isID = strings.CutSuffix(name, "Name")
			isID = isID && k.isAbout(noun)
		}
		ofParent := strings.Contains(strings.ToLower(k.Parent), "/"+strings.ToLower(noun)+"s/") && !k.isAbout(noun)
		if isID && !ofParent && !slices.Contains(notIDs, name) && parameters[name].Type == "string" && (best == "" || k.isAbout(noun)) {
			best = name
		}
	}
	return best
}

// isAbout reports whether a noun is the start of the collection's name.
func (k *Kind) isAbout(noun string) bool {
	return strings.HasPrefix(strings.ToLower(k.Segment), strings.TrimSuffix(strings.ToLower(noun), "y"))
}

func (k *Kind) findOtherMethods(methods map[string]*apispec.Method) {
	if list := methods["list"]; list != nil && list.HTTPMethod == http.MethodGet && Template(list)+"/*" == Template(k.Get) {
		k.List = list
	}
	for _, update := range []*apispec.Method{methods["update"], methods["patch"]} { // the last is best
		if update != nil && Template(update) == Template(k.Get) && (update.Request == k.Get.Response || k.Wrapper(update) != "") {
			k.Update = update
		}
	}
	if k.Bare() {
		k.SetLabels = methods["setLabels"]
	}
}

// The places for a nonce, and the fields of an incarnation, best first. A label shows in billing.
var (
	marks        = strings.Fields("description labels userLabels resourceLabels annotations settings.userLabels config.resourceLabels")
	incarnations = strings.Fields("uid uniqueId createTime creationTime creationTimestamp timeCreated createdAt")
)

func (k *Kind) findMarks() {
	for _, at := range marks {
		field, found := fields.Lookup(k.Schema(), at)
		holdsText := at == "description" && field.Type == fields.TypeText || field.Type == fields.TypeMap && field.Item.Type == fields.TypeText
		if found && holdsText && !field.OutputOnly && !field.InputOnly && k.Mark == "" && (k.listsInFull() || !k.ServerNamed()) {
			k.Mark = at
		}
	}
	candidates := incarnations
	if k.Bare() || k.Document.API == "container" { // elsewhere an id may be just the name
		candidates = append([]string{"id"}, candidates...)
	}
	for _, name := range candidates {
		if field := apispec.Fields(k.Get.Response)[name]; field.Type == "string" || field.Type == "int64" {
			k.Incarnations = append(k.Incarnations, name)
		}
	}
}

// listsInFull reports whether a list shows the objects themselves, and so their marks.
func (k *Kind) listsInFull() bool {
	return k.List != nil && slices.ContainsFunc(slices.Collect(maps.Values(apispec.Fields(k.List.Response))), func(f apispec.Field) bool {
		return f.Type == "[]"+k.Get.Response
	})
}

// IsOperation reports whether a method answers with an operation.
func (k *Kind) IsOperation(m *apispec.Method) bool {
	reply := apispec.Fields(m.Response)
	return m.Response != k.Get.Response && strings.HasSuffix(m.Response, "Operation") && (reply["done"].Type != "" || reply["status"].Type != "")
}

// Operations returns the template of what precedes an operation's name in its URL, after
// the prefix, or nil. It is empty for google.longrunning, whose names are whole paths.
func (k *Kind) Operations(m *apispec.Method) *string {
	if apispec.Fields(m.Response)["done"].Type != "" {
		return new("")
	}
	for _, get := range k.Document.Methods() {
		scope, reads := strings.CutSuffix(strings.TrimPrefix(Template(get), k.Prefix), "/operations/*")
		if reads && get.Verb() == "get" && strings.HasPrefix(k.Parent+"/", scope+"/") {
			return new(scope + "/operations/")
		}
	}
	return nil
}
