package sandbox

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// SetPermissions changes Options.Permissions.
func (s *Server) SetPermissions(permissions []string) {
	granted := slices.Clone(permissions)
	s.granted.Store(&granted)
}

var permissionName = lazy.Compile(`^[\w./]+\.\w+\.\w+$`)

// ParseRole reads the permissions of a role, as `gcloud iam roles describe` prints one and `create --file` takes it.
func ParseRole(text []byte) ([]string, error) {
	var role struct {
		Permissions []string `yaml:"includedPermissions"`
	}
	if err := yaml.Unmarshal(text, &role); err != nil || role.Permissions == nil {
		return nil, errors.New("it is not a role with a list includedPermissions; `provision check --permissions` prints one")
	}
	for _, name := range role.Permissions {
		if !permissionName.MatchString(name) {
			return nil, fmt.Errorf("%.100q is not a permission, which looks like compute.instances.get", name)
		}
	}
	return role.Permissions, nil
}
