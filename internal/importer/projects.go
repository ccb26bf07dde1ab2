package importer

import (
	"context"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// readProjects adds the project itself, or those that lie directly in the parent.
func (s *Survey) readProjects(ctx context.Context, k *Kind) (err error) {
	scope, api := s.scope(), generic.API{Kind: k.Table}
	found := []generic.Found{{Ref: generic.Child(k.Table, "", s.Project)}}
	switch {
	case scope.Parent == "":
		found[0].Live, err = api.Get(ctx, s.client.Get, found[0].Ref)
	case strings.HasPrefix(scope.Parent, "folders/"), strings.HasPrefix(scope.Parent, "organizations/"):
		found, err = generic.ListAll(ctx, s.client, k.Table, scope)
	default:
		return fmt.Errorf("no project lies in %s; with --projects, --parent takes folders/ID or organizations/ID", scope.Parent)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", scope.Container(), err)
	}
	for _, each := range found {
		if api.Exists(each.Live) {
			s.add(k, generic.Child(k.Table, "", fields.String(each.Live, "projectId")), each.Live)
		}
	}
	return nil
}

// ProjectID returns what stands for a project's id. That of gcp_config is referred to, so that a copy changes one place.
func (s *Survey) ProjectID(id string) any {
	if id == s.Project {
		return ownProject{}
	}
	return id
}
