package ansible

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// What Ansible reads beside a playbook without being told to.
var conventionalNames = strings.Fields(`ansible.cfg roles collections tasks handlers vars group_vars host_vars templates
	files library module_utils action_plugins filter_plugins lookup_plugins test_plugins`)

// sourceDigest changes when the playbook does, or a file that it uses. A whole
// folder will not do: it often holds the blueprint, the state and stray files.
func sourceDigest(env plugin.Environment, c *config) any {
	path, isLocal := localPlaybook(env, c)
	switch {
	case !sourceKnown(c):
		return plugin.Unknown{}
	case files.IsURL(cmp.Or(c.source, c.playbook)):
		return nil
	case !isLocal:
		return files.DigestFile(files.Resolve(env, c.source)) // the review reports a missing one
	}
	used := usedFiles{root: filepath.Dir(path), digests: map[string]string{}, entered: map[string]bool{}}
	if c.playbook != "" {
		used.add(path)
	}
	for _, name := range conventionalNames {
		used.add(filepath.Join(used.root, name))
	}
	for _, name := range append(c.values.Strings("additional_playbook_files"), c.modulePath) {
		if name != "" {
			used.add(files.Resolve(env, name))
		}
	}
	var list strings.Builder
	for _, name := range slices.Sorted(maps.Keys(used.digests)) {
		fmt.Fprintln(&list, filepath.ToSlash(name), used.digests[name])
	}
	return files.Digest([]byte(list.String()))
}

// usedFiles gathers digests by path relative to the playbook's folder.
type usedFiles struct {
	root    string
	digests map[string]string
	// entered holds the folders that links have led to.
	entered map[string]bool
}

func (u usedFiles) add(start string) {
	// The final separator makes the walk enter a link to a folder.
	if files.IsDir(start) {
		start += string(filepath.Separator)
	}
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // what cannot be read is Ansible's to report, if it matters
		}
		if entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__") {
			return filepath.SkipDir
		}
		if entry.Type() == fs.ModeSymlink && files.IsDir(path) {
			u.addLinked(path)
			return nil
		}
		name, _ := filepath.Rel(u.root, path)
		if !files.IsFile(path) || u.digests[name] != "" {
			return nil
		}
		u.digests[name] = files.DigestFile(path)
		if !hasSuffix(path, ".yml", ".yaml") {
			return nil
		}
		var document yaml.Node
		if content, err := userfile.ReadText(path); err == nil && yaml.Unmarshal(content, &document) == nil {
			u.addMentioned(filepath.Dir(path), "", &document)
		}
		return nil
	})
}

// addLinked follows a link to a folder, once, unless that folder holds the playbook itself.
func (u usedFiles) addLinked(link string) {
	folder, errFolder := filepath.EvalSymlinks(link)
	root, errRoot := filepath.EvalSymlinks(u.root)
	if errFolder != nil || errRoot != nil || u.entered[folder] {
		return
	}
	u.entered[folder] = true
	if inside, err := filepath.Rel(folder, root); err != nil || !filepath.IsLocal(inside) {
		u.add(link)
	}
}

// The keys under which a playbook names a file that it reads.
var readingKeys = strings.Fields(`src file dir include include_tasks import_tasks import_playbook include_vars vars_files
	script roles role with_file with_fileglob with_first_found with_items loop copy template unarchive`)

func (u usedFiles) addMentioned(dir, key string, node *yaml.Node) {
	for i, item := range node.Content {
		if node.Kind != yaml.MappingNode {
			u.addMentioned(dir, key, item)
		} else if i%2 == 1 {
			u.addMentioned(dir, strings.TrimPrefix(node.Content[i-1].Value, "ansible.builtin."), item)
		}
	}
	if node.Kind != yaml.ScalarNode || !slices.Contains(readingKeys, key) && !strings.Contains(node.Value, "lookup(") {
		return
	}
	text := strings.NewReplacer("{{ playbook_dir }}/", "", "{{playbook_dir}}/", "").Replace(node.Value)
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` '"`, r) }) {
		word = strings.TrimPrefix(word, "src=")
		if filepath.IsAbs(word) || strings.Trim(word, "./") == "" {
			continue
		}
		for _, base := range []string{dir, u.root} {
			matches, _ := filepath.Glob(filepath.Join(base, word))
			for _, match := range matches {
				u.add(match)
			}
		}
	}
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
