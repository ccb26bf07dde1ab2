package blueprint

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

//go:embed types.yaml
var baseTypes []byte

const baseTypesName = "cloudify/types/types.yaml"

var (
	namespacePrefix = lazy.Compile(`^([^/\\:?]+?--)(.+)$`)
	urlScheme       = lazy.Compile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)

	cloudifySite  = `^https?://(?:www\.)?(?:getcloudify\.org|cloudify\.co|getcloudify\.org\.s3\.amazonaws\.com)/+spec/`
	baseTypesURL  = lazy.Compile(cloudifySite + `cloudify/[^/]+/types(?:_1_\d)?\.yaml$`)
	baseTypesPath = lazy.Compile(`^cloudify/types/types(?:_1_\d)?\.yaml$`)
	pluginURL     = lazy.Compile(cloudifySite + `(?:cloudify-)?([^/]+-plugin)/[^/]+/[^/]+$`)

	// Cloudify's own repositories serve the same files. A fork's may differ, and is fetched.
	cloudifyRepository     = `^https?://(?:raw\.githubusercontent\.com|github\.com)/cloudify-(?:cosmo|incubator)/`
	baseTypesRepositoryURL = lazy.Compile(cloudifyRepository + `cloudify-manager/.+/cloudify/types/types(?:_1_\d)?\.yaml$`)
	pluginRepositoryURL    = lazy.Compile(cloudifyRepository + `(cloudify-[^/]+-plugin)/(?:raw/|releases/download/)?[^/]+/(?:v2_)?plugin(?:_1_\d)?\.yaml$`)
)

// source is a file that an import resolves to, not yet read.
type source struct {
	file *file
	data []byte // of a packaged file
}

func baseSource() *source {
	return &source{&file{name: baseTypesName, packaged: true, exempt: true}, baseTypes}
}

// importAll reads the imports breadth first, each location once per namespace.
func (l *loader) importAll(ctx context.Context, main *file) {
	l.files = []*file{main}
	seen := map[[2]string]*file{{main.location, ""}: main}
	depth := map[*file]int{}
	for next := 0; next < len(l.files); next++ {
		importer := l.files[next]
		listed := map[string]bool{}
		for _, item := range l.list(importer.root.get("imports"), "imports") {
			name, settings := l.readImport(item)
			if listed[name] && importer == main {
				l.errorf(item.pos(), "import %q is listed twice; remove one", name)
			}
			if name == "" {
				continue
			}
			listed[name] = true
			src := l.resolveImport(importer, name, item.pos())
			if src == nil {
				continue
			}
			key := [2]string{cmp.Or(src.file.location, src.file.name), src.file.namespace}
			if seen[key] == nil {
				if depth[importer] >= maxImportDepth || len(seen) > maxImports {
					l.failImport(item.pos(), name, fmt.Errorf("imports go past the limit of %d levels or %d files", maxImportDepth, maxImports))
					return
				}
				seen[key], depth[src.file] = src.file, depth[importer]+1
				if l.addImport(ctx, src, name, item.pos()); l.values > maxValues {
					return
				}
			}
			if settings != nil {
				l.settings[seen[key]] = settings
			}
		}
	}
}

// readImport reads an item of imports: a name, or a name with plugin properties.
func (l *loader) readImport(item field) (name string, settings *element) {
	name = item.value.String()
	if entries := item.value.entries(); len(entries) == 1 {
		name, settings = entries[0].key, entries[0].value
		if settings.kind == scalarElement && !settings.isNull() {
			l.errorf(item.pos(), "this import is read as a map; remove the space after %q", name+":")
			l.incomplete = true
			return "", nil
		}
		l.gate(item.value, dsl15, "an import with properties")
	}
	if name = strings.TrimSpace(name); name == "" {
		l.errorf(item.pos(), "an import must be a path, a URL or plugin:NAME")
	}
	return name, settings
}

func (l *loader) failImport(pos Position, name string, err error) {
	l.errorf(pos, "cannot import %q: %v", name, err)
	l.incomplete = true
}

// resolveImport returns nil for an import that it has reported.
func (l *loader) resolveImport(importer *file, name string, pos Position) *source {
	target, namespace := name, importer.namespace
	if parts := namespacePrefix.FindStringSubmatch(name); parts != nil && l.findFile(importer, name) == nil {
		namespace, target = namespace+parts[1], parts[2]
	}
	if strings.HasPrefix(name, "blueprint:") {
		l.failImport(pos, name, fmt.Errorf("a blueprint's names need a namespace; write NAME--%s", name))
		return nil
	}
	src, err := l.locateImport(importer, target, pos)
	switch {
	case err != nil:
		l.failImport(pos, name, err)
	case src == nil:
	case src.file.name == baseTypesName && target != name:
		l.errorf(pos, "the base types cannot have a namespace; import %q", target)
	case src.file.name != baseTypesName && !l.isBuiltinSchema(src.file):
		src.file.namespace, src.file.resources = namespace, importer.resources
		if strings.HasPrefix(target, "blueprint:") {
			src.file.resources = filepath.Dir(src.file.location)
		}
	}
	return src
}

func (l *loader) locateImport(importer *file, target string, pos Position) (*source, error) {
	isRemote := urlScheme.MatchString(importer.location)
	if parts := pluginURL.FindStringSubmatch(target); parts != nil {
		target = "plugin:cloudify-" + parts[1]
	} else if parts := pluginRepositoryURL.FindStringSubmatch(target); parts != nil && (l.isBuiltin(parts[1]) || parts[1] == diamondPackage) {
		target = "plugin:" + parts[1]
	}
	switch {
	case strings.HasPrefix(target, "plugin:"):
		return l.importPackage(strings.TrimPrefix(target, "plugin:"), pos)
	case strings.HasPrefix(target, "blueprint:"):
		if l.options.Blueprint == nil {
			return nil, errors.New("no other blueprint can be reached from here; import the file by its path")
		}
		var err error
		if target, err = l.options.Blueprint(strings.TrimPrefix(target, "blueprint:")); err != nil {
			return nil, err
		}
	case baseTypesURL.MatchString(target), baseTypesRepositoryURL.MatchString(target), baseTypesPath.MatchString(target):
		return baseSource(), nil
	case strings.HasPrefix(target, "http://"), strings.HasPrefix(target, "https://"), isRemote:
		return remoteSource(importer, target)
	case strings.HasPrefix(target, "file://"):
		target = strings.TrimPrefix(target, "file://")
	case urlScheme.MatchString(target):
		return nil, errors.New("only https, http and file URLs can be imported")
	}
	if f := l.findFile(importer, target); f != nil {
		return &source{file: f}, nil
	}
	return nil, fmt.Errorf("there is no such file beside %s or in the working directory", importer.name)
}

// remoteSource resolves a URL. What a fetched file imports is fetched too, and
// never read from this machine.
func remoteSource(importer *file, target string) (*source, error) {
	address, err := url.Parse(target)
	if err != nil {
		return nil, errors.New("it is not a valid URL")
	}
	if base, err := url.Parse(importer.location); err == nil && urlScheme.MatchString(importer.location) {
		address = base.ResolveReference(address)
	}
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("a fetched file can import only https and http URLs")
	}
	return &source{file: &file{name: address.Redacted(), location: address.String()}}, nil
}

// findFile looks beside the importer, beside the main file, then in the working
// directory, so that a blueprint means the same wherever it is run from.
func (l *loader) findFile(importer *file, target string) *file {
	target = filepath.FromSlash(target)
	candidates := []string{target}
	if !filepath.IsAbs(target) {
		candidates = []string{filepath.Join(filepath.Dir(importer.name), target), filepath.Join(filepath.Dir(l.files[0].name), target), target}
	}
	for _, name := range candidates {
		if location, err := filepath.Abs(name); err == nil && isFile(location) {
			return &file{name: name, location: location}
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (l *loader) addImport(ctx context.Context, src *source, name string, pos Position) {
	f, data := src.file, src.data
	var err error
	if urlScheme.MatchString(f.location) {
		data, err = l.fetch(ctx, f.location, pos)
	} else if !f.packaged {
		data, err = userfile.Read(f.location)
	}
	if err != nil {
		l.failImport(pos, name, err)
		return
	}
	if !l.open(f, data) {
		l.incomplete = true
		return
	}
	f.exempt = f.exempt || l.isVendored(f)
	if !f.exempt {
		if version, ok := l.versionOf(f); ok && version > l.version {
			l.errorf(f.root.get(versionKey).pos(), "this file is %s, newer than the blueprint's %s; raise the blueprint's %s", version, l.version, versionKey)
		}
	}
	l.files = append(l.files, f)
}

// isVendored reports whether f is a copy of the base types or of a built-in
// plugin's plugin.yaml, of whichever release.
func (l *loader) isVendored(f *file) bool {
	if f.root.get("node_templates") != nil {
		return false
	}
	return f.root.get(nodeTypes).get(rootType) != nil ||
		slices.ContainsFunc(f.root.get("plugins").entries(), func(def field) bool { return l.builtinPackage(def) != "" })
}

func (l *loader) fetch(ctx context.Context, address string, pos Position) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	host := request.URL.Hostname()
	if ip, _ := netip.ParseAddr(host); request.URL.Scheme == "http" && host != "localhost" && !ip.IsLoopback() {
		l.warnf(pos, "this import is fetched without encryption, so others could change it; use https, or keep a copy beside the blueprint")
	}
	response, err := cmp.Or(l.options.Client, http.DefaultClient).Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check the URL, or keep a copy beside the blueprint", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s; check the URL, or keep a copy beside the blueprint", response.Status)
	}
	return userfile.ReadAll(response.Body)
}
