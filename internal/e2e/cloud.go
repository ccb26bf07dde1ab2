package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"
)

// Object is a decoded JSON object.
type Object = map[string]any

// Resources returns what clients have made of a kind, such as compute#instance.
func (p *Project) Resources(kind string) []Object { return ofKind(p.Cloud.Resources(), kind, "*") }

// Resource returns the one resource of a kind whose name matches a glob.
func (p *Project) Resource(kind, name string) Object {
	p.T.Helper()
	found := ofKind(p.Cloud.Resources(), kind, name)
	if len(found) != 1 {
		p.T.Fatalf("%d resources of kind %s are named %s, want 1", len(found), kind, name)
	}
	return found[0]
}

func ofKind(resources []Object, kind, name string) (found []Object) {
	for _, resource := range resources {
		if matches, _ := path.Match(name, fmt.Sprint(resource["name"])); matches && resource["kind"] == kind {
			found = append(found, resource)
		}
	}
	return found
}

// API calls the sandbox as another client would, and waits for the operation.
// The target is a selfLink, or a path from the sandbox's root; the body is JSON
// text or a value to encode.
func (p *Project) API(method, target string, body any) Object {
	p.T.Helper()
	reply, err := Call(http.DefaultClient, p.Cloud.URL(), method, target, body)
	if err != nil {
		p.T.Fatal(err)
	}
	return reply
}

// Call is [Project.API] for any client and root.
func Call(client *http.Client, root, method, target string, body any) (Object, error) {
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		text = string(encoded)
	}
	request, err := http.NewRequest(method, root+strings.TrimPrefix(target, "https://www.googleapis.com"), strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	var reply Object
	if err == nil && len(raw) > 0 {
		err = json.Unmarshal(raw, &reply)
	}
	switch {
	case err != nil || response.StatusCode >= http.StatusBadRequest || reply["error"] != nil:
		return reply, fmt.Errorf("%s %s: %s: %s", method, target, response.Status, raw)
	case reply["kind"] == "compute#operation" && reply["status"] != "DONE":
		return Call(client, root, http.MethodPost, fmt.Sprint(reply["selfLink"], "/wait"), nil)
	default:
		return reply, nil
	}
}

// At steps into decoded JSON by a dotted path of keys and indexes. The step #
// gives a list's length, and KEY=VALUE the first item that has that field.
func At(value any, dotted string) any {
	for step := range strings.FieldsFuncSeq(dotted, func(r rune) bool { return r == '.' }) {
		if object, is := value.(Object); is {
			value = object[step]
			continue
		}
		list, _ := value.([]any)
		value = nil
		key, wanted, isFilter := strings.Cut(step, "=")
		for i, item := range list {
			if step == strconv.Itoa(i) || (isFilter && value == nil && Text(At(item, key)) == wanted) {
				value = item
			}
		}
		if step == "#" {
			value = len(list)
		}
	}
	return value
}

// Text writes a string as it is, and any other value as JSON.
func Text(value any) string {
	if text, is := value.(string); is {
		return text
	}
	encoded, _ := json.Marshal(value) // it came from JSON
	return string(encoded)
}

// Expect checks the text of the value at a path.
func Expect(t testing.TB, value any, dotted, want string) {
	t.Helper()
	if got := Text(At(value, dotted)); got != want {
		t.Errorf("%s is %s, want %s", dotted, got, want)
	}
}
