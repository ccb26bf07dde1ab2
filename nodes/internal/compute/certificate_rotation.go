package compute

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// A certificate that Google manages is issued only once a proxy has it, and that can take
// an hour or more. So a proxy holds the old one too, which is deleted by a later run.

const (
	certificatesField = "sslCertificates"
	mostCertificates  = 15
)

func isManagedCertificate(certificate object) bool { return certificate["type"] == "MANAGED" }

func serves(certificate object) bool {
	return certificate != nil && (!isManagedCertificate(certificate) || fields.Get(certificate, "managed.status") == "ACTIVE")
}

// keepServing keeps a proxy's serving certificates on it while one that replaces them is being issued.
func keepServing(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, body, live object) error {
	wanted := fields.Texts(body[certificatesField])
	_, applied := s.Recorded()
	var leaving []string
	for _, link := range fields.Texts(live[certificatesField]) {
		same := func(other string) bool { return gce.SameResource(link, other) }
		if !slices.ContainsFunc(wanted, same) && slices.ContainsFunc(fields.Texts(applied[certificatesField]), same) {
			leaving = append(leaving, link)
		}
	}
	if len(leaving) == 0 || len(leaving)+len(wanted) > mostCertificates || !fields.Known(body[certificatesField]) {
		return nil
	}
	pending, err := pickCertificates(ctx, cloud, wanted, func(c object) bool { return c != nil && !serves(c) })
	if err != nil || len(pending) == 0 {
		return err
	}
	kept, err := pickCertificates(ctx, cloud, leaving, serves)
	if len(kept) > 0 {
		body[certificatesField] = fields.FromTexts(append(kept, wanted...))
	}
	return err
}

func pickCertificates(ctx context.Context, cloud lifecycle.Cloud, links []string, pick func(object) bool) (picked []string, _ error) {
	for _, link := range links {
		if ref := gcp.ParseRef(link); ref != "" {
			certificate, err := cloud.Get(ctx, ref)
			if err != nil {
				return nil, err
			}
			if pick(certificate) {
				picked = append(picked, link)
			}
		}
	}
	return picked, nil
}

// reviewProxy says that a change of certificates may take two runs.
func reviewProxy(_ *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	for i, f := range proposal.Fields {
		if f.Path == certificatesField && f.Old != nil && isGlobal(gce.API{}.Ref(next)) && len(fields.List(f.New)) >= len(fields.List(f.Old)) {
			proposal.Fields[i].Reason = "a serving certificate stays until Google has issued any managed one that replaces it"
		}
	}
}

// awaitsSuccessor keeps a certificate that a proxy still holds beside a managed one.
func awaitsSuccessor(ctx context.Context, cloud lifecycle.Cloud, ref gcp.Ref) (string, error) {
	if !isGlobal(ref) {
		return "", nil
	}
	for _, collection := range []string{"targetHttpsProxies", "targetSslProxies"} {
		proxies, err := cloud.List(ctx, string(gce.ScopeOf(ref))+"/"+collection)
		if err != nil && !errors.Is(err, gcp.ErrForbidden) {
			return "", err
		}
		for _, proxy := range proxies {
			held := fields.Texts(proxy[certificatesField])
			if others := gce.Without(held, ref.URL()); len(others) < len(held) {
				if managed, err := pickCertificates(ctx, cloud, others, isManagedCertificate); len(managed) > 0 || err != nil {
					return fmt.Sprintf("%s serves with it until its successor is ACTIVE; install again then, to delete it", proxy["name"]), err
				}
			}
		}
	}
	return "", nil
}
