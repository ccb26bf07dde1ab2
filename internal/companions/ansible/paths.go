package ansible

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// pathSettings finds the search paths that a variable of ours would hide.
type pathSettings struct {
	env map[string]string
	dir string // where ansible.cfg may be
}

// with returns a search path: ours, then what the user set, else Ansible's default.
func (p pathSettings) with(variable, setting, standard string, ours ...string) string {
	theirs := cmp.Or(p.env[variable], os.Getenv(variable), p.configured(setting), "~/.ansible/"+standard+":/usr/share/ansible/"+standard)
	return strings.Join(append(ours, theirs), ":")
}

func (p pathSettings) configured(setting string) string {
	candidates := []string{p.env["ANSIBLE_CONFIG"], os.Getenv("ANSIBLE_CONFIG"), "ansible.cfg", "~/.ansible.cfg", "/etc/ansible/ansible.cfg"}
	for _, name := range candidates {
		if name = files.ExpandHome(name); !filepath.IsAbs(name) {
			name = filepath.Join(p.dir, name)
		}
		text, err := userfile.ReadText(name)
		if err != nil {
			continue
		}
		match := regexp.MustCompile(`(?m)^` + setting + `s?\s*[=:]\s*(.*\S)`).FindSubmatch(text)
		if match == nil {
			break // Ansible reads only the first file that it finds
		}
		paths := strings.Split(string(match[1]), ":")
		for i, path := range paths {
			if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") && !strings.HasPrefix(path, "$") {
				paths[i] = filepath.Join(filepath.Dir(name), path)
			}
		}
		return strings.Join(paths, ":")
	}
	return ""
}

// extend returns the variables that let Ansible find the installed collections and roles.
func (t tools) extend(paths pathSettings) map[string]string {
	if len(t.homes) == 0 {
		return nil
	}
	var collections, roles []string
	for _, home := range t.homes {
		collections, roles = append(collections, filepath.Join(home, collectionsDir)), append(roles, filepath.Join(home, rolesDir))
	}
	return map[string]string{
		"ANSIBLE_COLLECTIONS_PATH": paths.with("ANSIBLE_COLLECTIONS_PATH", "collections_path", "collections", collections...),
		"ANSIBLE_ROLES_PATH":       paths.with("ANSIBLE_ROLES_PATH", "roles_path", "roles", roles...) + ":/etc/ansible/roles",
	}
}
