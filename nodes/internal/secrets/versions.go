package secrets

import (
	"context"
	"encoding/base64"
	"path"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// secretAPI reads a secret together with its newest version.
type secretAPI struct{ generic.API }

func (a secretAPI) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (object, error) {
	live, err := a.API.Get(ctx, get, ref)
	if fields.Get(live, hasValue) == nil {
		return live, err
	}
	// The alias latest can lag behind an addition, and a number cannot.
	var newest object
	for next := "latest"; ; {
		found, err := a.API.Get(ctx, get, ref.Child("versions", next))
		if err != nil {
			return nil, err
		} else if found == nil && next != "latest" {
			break
		} else if found != nil {
			newest = found
		}
		number, _ := strconv.Atoi(path.Base(fields.String(newest, "name"))) // with none, it is 0
		next = strconv.Itoa(number + 1)
	}
	if newest["state"] != "ENABLED" {
		return live, nil
	}
	number := path.Base(fields.String(newest, "name"))
	reply, err := a.API.Get(ctx, get, ref.Child("versions", number+":access"))
	if err != nil {
		return nil, err
	}
	text, err := base64.StdEncoding.DecodeString(fields.String(reply, "payload.data"))
	return fields.Merge(live, object{version: number, value: strings.ToValidUTF8(string(text), "\uFFFD")}), err
}
