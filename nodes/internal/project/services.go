package project

import (
	"context"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

const (
	serviceUsage = "//serviceusage.googleapis.com/"
	googleAPIs   = ".googleapis.com"
)

func services() *lifecycle.Type {
	holds := func(service, _ object) bool { return service["state"] == "ENABLED" }
	return &lifecycle.Type{
		Module: "serviceusage.services", Kind: lifecycle.Kind{Conventions: gce.Resources},
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			s.Require("services")
			for _, service := range s.Strings("services") {
				if !strings.Contains(service, ".") && fields.Known(service) {
					service += googleAPIs
				}
				if fields.Known(service) && !validService.MatchString(service) {
					s.Errorf("services", "%q is not a service, which looks like run.googleapis.com", service)
				}
				s.AddEntryTo(gcp.Ref(serviceUsage+generic.Project(s)).Child("services", service), object{"service": service})
			}
			if s.Has("additional_settings") {
				s.Errorf("additional_settings", "enabling a service takes no settings; remove additional_settings")
			}
			return nil
		},
		// Nothing proves who enabled a service, and disabling one can delete resources, so there is no Remove.
		Entry: &lifecycle.Effect{
			Field: "service", Shared: true, Holds: holds,
			Holders: &mutation.Conventions{Name: "serviceusage.service", API: serviceAPI{}, Ownership: mutation.ByAbsence{}},
			Add: func(b lifecycle.Binding) []gcp.Request {
				return []gcp.Request{{Method: http.MethodPost, Path: versioned(b.Ref) + ":enable", Body: object{}, Poll: serviceUsage + "v1/"}}
			},
			Note: func(s *lifecycle.Spec, service, entry object) string {
				s.Provide(fields.String(entry, "service"), holds(service, entry))
				return ""
			},
		},
	}
}

var validService = lazy.Compile(`^[a-z0-9][-a-z0-9.]+$`)

func versioned(ref gcp.Ref) string { return serviceUsage + "v1/" + ref.Relative() }

type serviceAPI struct{ gce.API }

func (serviceAPI) Get(ctx context.Context, get mutation.Getter, ref gcp.Ref) (object, error) {
	return get(ctx, gcp.Ref(versioned(ref)))
}
