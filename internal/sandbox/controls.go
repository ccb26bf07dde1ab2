package sandbox

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// Resources lists the API objects that clients made and that still exist.
func (s *Server) Resources() []map[string]any {
	resources := []map[string]any{}
	for _, body := range s.cloud.ClientResources() {
		resources = append(resources, core.Decode(body))
	}
	return resources
}

// SetHealthy decides what health checks say of the running VMs with that name. All are healthy at first.
// "template:NAME" stands for the VMs that managed groups make from that template.
func (s *Server) SetHealthy(instance string, healthy bool) {
	compute.SetHealthy(s.cloud, instance, healthy)
}

// SetCertificateStatus gives a managed certificate a status, such as ACTIVE or PROVISIONING_FAILED.
func (s *Server) SetCertificateStatus(project, name, status string) error {
	return compute.SetCertificateStatus(s.cloud, project, name, status)
}

// SQLPassword gives the password of a Cloud SQL user, which is empty if it has none. An empty host stands for any.
func (s *Server) SQLPassword(project, instance, user, host string) (password string, exists bool) {
	return generic.SQLPassword(s.cloud, project, instance, user, host)
}

// SetBehavior switches a behavior on or off.
func (s *Server) SetBehavior(b Behavior, on bool) { s.cloud.SetBehavior(b, on) }

// Finish ends the operation of that name now, however long it had to go.
func (s *Server) Finish(operation string) error { return s.cloud.FinishNow(operation) }

// controlRoutes serves what is not an emulated API.
func (s *Server) controlRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*http.Request) (any, error){
		"GET /sandbox/resources":            s.listResources,
		"GET /sandbox/stats":                func(*http.Request) (any, error) { return s.Stats(), nil },
		"GET /sandbox/requests":             func(*http.Request) (any, error) { return s.Requests(), nil },
		"GET /sandbox/stand-ins":            func(*http.Request) (any, error) { return s.StandIns(), nil },
		"POST /sandbox/faults":              s.postFault,
		"DELETE /sandbox/faults":            func(*http.Request) (any, error) { s.ClearFaults(); return core.Object{}, nil },
		"GET /sandbox/faults/{id}":          s.onFault(func(*Injection) {}),
		"DELETE /sandbox/faults/{id}":       s.onFault((*Injection).Release),
		"POST /sandbox/faults/{id}/release": s.onFault((*Injection).Release),
		"POST /sandbox/faults/{id}/drop":    s.onFault((*Injection).Drop),
		"GET /sandbox/faults/{id}/wait":     s.waitForFault,
		"PUT /sandbox/behaviors/{name}":     s.switchBehavior,
		"DELETE /sandbox/behaviors/{name}":  s.switchBehavior,
		"PUT /sandbox/unhealthy/{name}":     s.switchHealth,
		"DELETE /sandbox/unhealthy/{name}":  s.switchHealth,
		"PUT /sandbox/certificates/{project}/{name}/{status}": func(r *http.Request) (any, error) {
			return core.Object{}, s.SetCertificateStatus(r.PathValue("project"), r.PathValue("name"), r.PathValue("status"))
		},
		"POST /token": issueToken,

		"POST /v1/projects/-/serviceAccounts/{call}":                impersonate,
		"POST /iamcredentials/v1/projects/-/serviceAccounts/{call}": impersonate,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if result, err := handle(r); err != nil {
				writeError(w, err)
			} else {
				core.JSONReply(http.StatusOK, result).Write(w)
			}
		})
	}
	for _, api := range apis {
		if api.Batches {
			mux.HandleFunc("POST /batch/"+api.Name+"/v1", s.serveBatch)
		}
	}
	return mux
}

func (s *Server) listResources(*http.Request) (any, error) {
	resources := []json.RawMessage{}
	for _, body := range s.cloud.ClientResources() {
		resources = append(resources, body)
	}
	return resources, nil
}

func (s *Server) postFault(r *http.Request) (any, error) {
	spec, err := io.ReadAll(io.LimitReader(r.Body, core.MaxBody))
	if err != nil {
		return nil, err
	}
	f, err := ParseFault(string(spec))
	if err != nil {
		return nil, core.BadRequest("invalid", "%v", err)
	}
	in, err := s.Inject(f)
	if err != nil {
		return nil, err
	}
	return core.Object{"id": in.id}, nil
}

func (s *Server) faultAt(r *http.Request) (*Injection, error) {
	all := s.faults.list()
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1 || id > len(all) {
		return nil, core.NotFound("faults/" + r.PathValue("id"))
	}
	return all[id-1], nil
}

func (s *Server) onFault(act func(*Injection)) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		in, err := s.faultAt(r)
		if err != nil {
			return nil, err
		}
		act(in)
		return core.Object{"id": in.id, "hits": in.Hits()}, nil
	}
}

func (s *Server) waitForFault(r *http.Request) (any, error) {
	in, err := s.faultAt(r)
	if err != nil {
		return nil, err
	}
	request, err := in.Wait(r.Context())
	if err != nil {
		return nil, core.Errorf(http.StatusGone, "gone", "%v", err)
	}
	return request, nil
}

func (s *Server) switchBehavior(r *http.Request) (any, error) {
	b, err := ParseBehavior(r.PathValue("name"))
	if err != nil {
		return nil, core.BadRequest("invalid", "%v", err)
	}
	s.SetBehavior(b, r.Method == http.MethodPut)
	return core.Object{}, nil
}

func (s *Server) switchHealth(r *http.Request) (any, error) {
	s.SetHealthy(r.PathValue("name"), r.Method == http.MethodDelete)
	return core.Object{}, nil
}

// issueToken answers any OAuth grant or token exchange. It checks no signature.
func issueToken(r *http.Request) (any, error) {
	if r.FormValue("grant_type") == "" {
		return nil, core.BadRequest("required", "The form has no grant_type.")
	}
	return core.Object{
		"access_token": Token, "token_type": "Bearer", "expires_in": 3600,
		"issued_token_type": "urn:ietf:params:oauth:token-type:access_token",
	}, nil
}

func impersonate(r *http.Request) (any, error) {
	if !strings.HasSuffix(r.PathValue("call"), ":generateAccessToken") {
		return nil, core.Unimplemented("IAM, but for generateAccessToken")
	}
	return core.Object{"accessToken": Token, "expireTime": time.Now().Add(time.Hour).UTC().Format(time.RFC3339)}, nil
}
