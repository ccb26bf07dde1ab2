package lifecycle

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Path returns where the file that an input names is.
func (s *Spec) Path(input string) string { return s.resolvePath(s.Text(input)) }

// resolvePath expands ~, and starts a relative path at the blueprint.
func (s *Spec) resolvePath(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Environment.BlueprintDir, path)
}

// File returns the content of the file that an input names. A file that a
// related key node writes is unknown until that node has run.
func (s *Spec) File(input string) string {
	if !fields.Known(s.Value(input)) {
		return fields.Unknown
	}
	path := cmp.Or(s.relatedKeyFile(s.Path(input)), s.Path(input))
	if !fields.Known(path) {
		return fields.Unknown
	}
	content, err := userfile.ReadText(path)
	text := string(content)
	switch first, _, _ := strings.Cut(text, "\n"); {
	case errors.Is(err, fs.ErrNotExist):
		s.Errorf(input, "%s cannot be read: open %s: %v; a relative path starts at the blueprint", input, path, err)
	case err != nil:
		s.Errorf(input, "%s cannot be read: %s: %v", input, path, err)
	case text == "":
		s.Warnf(input, "the file in %s is empty; check that it is the right file", input)
	case strings.ContainsRune(text, 0):
		s.Errorf(input, "the file in %s is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8", input)
		return ""
	case !utf8.ValidString(text):
		s.Warnf(input, "the file in %s is not UTF-8, so some of its characters are lost; save it as UTF-8", input)
	case strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "\r"):
		s.Warnf(input, "the script in %s has Windows line endings, so Linux will not find its interpreter; save it with LF", input)
	}
	return text
}

// relatedKeyFile returns where a related key node, asked to write path, has
// put that file, or "". A rehearsal puts it beside the state.
func (s *Spec) relatedKeyFile(path string) string {
	for i := range s.Links {
		peer := Peer{&s.Links[i].Peer}
		asked := fields.FromContract(peer.Properties["resource_config"])
		if peer.Is("KeyPair") && !peer.Enabled("use_external_resource") {
			asked = Object{"private_key_path": peer.Property("private_key_path")}
		}
		for _, name := range []string{"private_key_path", "public_key_path"} {
			switch given := fields.String(asked, name); {
			case given == "" || s.resolvePath(given) != path:
			case s.planning && peer.Action != plugin.ActionNone:
				return fields.Unknown
			default:
				return peer.String(name)
			}
		}
	}
	return ""
}
