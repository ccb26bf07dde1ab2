package script

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// What ctx offers is a tree of these, with plain values as leaves.
type (
	object map[string]any
	method func(args []any) (any, error)
)

// errStop tells the script to end, as it asked for an abort or a retry.
var errStop = errors.New("the operation is ending")

// session is one operation as its script sees it.
type session struct {
	call    *plugin.Invocation
	host    plugin.Host
	machine Machine
	job     *Job

	mutex       sync.Mutex
	own, target *plain.Attributes
	concluded   bool
	verdict     error
}

func newSession(call *plugin.Invocation, host plugin.Host, machine Machine, job *Job) *session {
	s := &session{call: call, host: host, machine: machine, job: job, own: plain.Edit(&call.Node), target: &plain.Attributes{}}
	if call.Link != nil {
		s.target = plain.Edit(&call.Link.Peer)
	}
	return s
}

// end returns what the script changed, and the abort or retry that it asked for.
func (s *session) end() (plugin.Result, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changes := plugin.Changes{Attributes: jsontree.Clone(s.own.Changed), TargetAttributes: jsontree.Clone(s.target.Changed)}
	return plugin.Result{Changes: changes}, s.verdict
}

// evaluate follows the words of a ctx call through the tree.
func (s *session) evaluate(dir string, args []any) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var here any = s.tree(dir)
	for walked := "ctx"; ; args = args[1:] {
		switch node := here.(type) {
		case method:
			return node(args)
		case *plain.Attributes:
			if len(args) == 2 {
				return nil, node.Set(plain.Text(args[0]), args[1])
			}
			return read(walked, node.Now, args)
		case map[string]any:
			return read(walked, node, args)
		case object:
			if len(args) == 0 {
				return unwrapped(node), nil
			}
			word := plain.Text(args[0])
			next, found := node[strings.ReplaceAll(word, "-", "_")]
			if !found {
				return nil, fmt.Errorf("%s has no %q here; it has %s", walked, word, strings.Join(slices.Sorted(maps.Keys(node)), ", "))
			}
			here, walked = next, walked+" "+word
		default:
			if len(args) > 0 {
				return nil, fmt.Errorf("%s takes no further words", walked)
			}
			return node, nil
		}
	}
}

func read(walked string, values plugin.Values, args []any) (any, error) {
	if len(args) == 0 {
		return jsontree.Clone(values), nil
	}
	if len(args) > 1 {
		return nil, fmt.Errorf("%s got too many words; only runtime properties can be set, with a path and one quoted value", walked)
	}
	value, found := plain.Lookup(values, plain.Text(args[0]))
	if !found {
		return nil, fmt.Errorf("%s has no %s", walked, plain.Text(args[0]))
	}
	return jsontree.Clone(value), nil
}

// unwrapped returns the data of a tree, without its methods.
func unwrapped(tree any) any {
	switch tree := tree.(type) {
	case *plain.Attributes:
		return jsontree.Clone(tree.Now)
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = unwrapped(item)
		}
		return items
	case object:
		values := plugin.Values{}
		for name, item := range tree {
			if _, isMethod := item.(method); !isMethod {
				values[name] = unwrapped(item)
			}
		}
		return values
	}
	return tree
}

func (s *session) tree(dir string) object {
	call, deployment := s.call, s.call.Environment.Deployment
	root := object{
		"type":                         "node-instance",
		"deployment":                   object{"id": deployment},
		"blueprint":                    object{"id": deployment},
		"tenant_name":                  "default_tenant",
		"operation":                    object{"name": call.Operation.Name, "retry_number": call.Attempt, "inputs": s.job.parameters},
		"logger":                       s.logger(),
		"returns":                      s.conclusion(func([]any) error { return nil }),
		"abort_operation":              s.conclusion(func(args []any) error { return errors.New(s.message("aborted", args)) }),
		"retry_operation":              s.conclusion(s.retry),
		"get_resource":                 s.resource(false, nil),
		"get_resource_and_render":      s.resource(true, nil),
		"download_resource":            s.resource(false, &dir),
		"download_resource_and_render": s.resource(true, &dir),
	}
	own := describe(&call.Node, s.own, remote.HostOf(&call.Subject, plugin.Operation{}), call.Links)
	if call.Link == nil {
		maps.Copy(root, own)
		return root
	}
	root["type"], root["source"], root["target"] = "relationship-instance", own, describe(&call.Link.Peer, s.target, nil, nil)
	return root
}

// describe returns the node and instance parts of the tree.
func describe(node *plugin.Node, attributes *plain.Attributes, host *plugin.Node, links []plugin.Link) object {
	if node.Is(remote.ComputeType) {
		host = &plugin.Node{Properties: node.Properties, Attributes: attributes.Now}
	}
	relationships := []any{}
	for _, link := range links {
		target := describe(&link.Peer, &plain.Attributes{Now: link.Peer.Attributes}, nil, nil)
		relationships = append(relationships, object{"type": typeOf(link.Types), "type_hierarchy": rootFirst(link.Types), "target": target})
	}
	instance := object{"id": node.ID, "host_ip": nil, "runtime_properties": attributes}
	instance["relationships"] = unwrapped(relationships)
	if host != nil {
		instance["host_ip"] = remote.Address(host)
	}
	// Python sends its edits by whole key, since its keys may hold dots.
	instance["update"] = method(func(args []any) (any, error) {
		for _, arg := range args {
			edits, _ := arg.(map[string]any)
			for key, value := range edits {
				attributes.Put(key, value)
			}
		}
		return nil, nil
	})
	return object{"instance": instance, "node": object{
		"id": node.Name, "name": node.Name, "type": typeOf(node.Types), "type_hierarchy": rootFirst(node.Types),
		"properties": jsontree.Clone(node.Properties),
	}}
}

func typeOf(types []string) string {
	if len(types) == 0 {
		return ""
	}
	return types[0]
}

func rootFirst(types []string) []string {
	reversed := slices.Clone(types)
	slices.Reverse(reversed)
	return reversed
}

func (s *session) logger() object {
	logger := object{}
	for name, level := range map[string]plugin.Level{
		"debug": plugin.LevelDebug, "info": plugin.LevelInfo, "warn": plugin.LevelWarning,
		"warning": plugin.LevelWarning, "error": plugin.LevelError, "critical": plugin.LevelError,
	} {
		logger[name] = method(func(args []any) (any, error) {
			words := make([]string, len(args))
			for i, arg := range args {
				words[i] = plain.Text(arg)
			}
			s.host.Log(level, strings.Join(words, " "))
			return nil, nil
		})
	}
	return logger
}

// conclusion makes a method of which a script may call only one.
func (s *session) conclusion(verdict func(args []any) error) method {
	return func(args []any) (any, error) {
		if s.concluded {
			s.verdict = fmt.Errorf("%s may call only one of returns, abort-operation and retry-operation, once", s.job.name)
			return nil, s.verdict
		}
		s.concluded, s.verdict = true, verdict(args)
		if s.verdict != nil {
			return nil, errStop
		}
		return nil, nil
	}
}

func (s *session) message(verb string, args []any) string {
	if message := arguments(args, "message", "retry_after").String("message"); message != "" {
		return s.job.name + " " + verb + ": " + message
	}
	return s.job.name + " " + verb
}

func (s *session) retry(args []any) error {
	seconds, _ := strconv.ParseFloat(arguments(args, "message", "retry_after").String("retry_after"), 64)
	return &plugin.RetryableError{Err: errors.New(s.message("asked to be tried again", args)), After: time.Duration(seconds * float64(time.Second))}
}

// arguments names positional arguments. A last one that is a map with only such
// names holds keyword arguments; any other map is the value of the last name.
func arguments(args []any, names ...string) input.Reader {
	values := plugin.Values{}
	for i, arg := range args {
		keywords, isMap := arg.(map[string]any)
		switch {
		case isMap && !slices.ContainsFunc(slices.Collect(maps.Keys(keywords)), func(key string) bool { return !slices.Contains(names, key) }):
			maps.Copy(values, keywords)
		case isMap:
			values[names[len(names)-1]] = arg
		case i < len(names):
			values[names[i]] = arg
		}
	}
	return input.New(values)
}

// resource makes a method that reads a file of the blueprint. If dir is nil it
// returns the text; otherwise it saves the file on the machine and returns its path.
func (s *session) resource(render bool, dir *string) method {
	return func(args []any) (any, error) {
		given := arguments(args, "resource_path", "target_path", "template_variables")
		source, destination := given.Text("resource_path"), given.Text("target_path")
		variables := jsontree.Clone(given.Section("template_variables").Values)
		// A script on a host must not be able to read the rest of this machine, or its network.
		if !filepath.IsLocal(source) || files.IsURL(source) {
			return nil, fmt.Errorf("%q is not a path inside the blueprint's folder", source)
		}
		source = filepath.Join(s.call.Environment.BlueprintDir, source)
		var content []byte
		var file *os.File
		var err error
		switch {
		case render:
			variables["ctx"] = unwrapped(s.tree(""))
			content, err = files.Render(s.call.Environment, source, variables)
		case dir == nil:
			content, err = files.Read(s.call.Environment, source)
		default:
			if file, err = files.Open(s.call.Environment, source); err == nil {
				defer file.Close()
			}
		}
		switch {
		case err != nil || dir == nil:
			return string(content), errors.Join(err, given.Err())
		case destination == "":
			destination = s.machine.Path("downloads/" + rand.Text()[:8] + "/" + filepath.Base(source))
		case !path.IsAbs(destination) && !filepath.IsAbs(destination):
			destination = path.Join(*dir, destination)
		}
		if file != nil {
			return destination, s.machine.CopyFile(destination, file, 0o644)
		}
		return destination, s.machine.WriteFile(destination, content, 0o644)
	}
}
