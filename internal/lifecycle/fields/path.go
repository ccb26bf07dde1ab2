package fields

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
)

// Path leads to a field, as in metadata.items[user-data].value.
type Path []Step

// Step is the name of a field, or the key of an entry in a list.
type Step struct {
	Name  string
	Entry bool
}

func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Entry:
			text.WriteString("[" + step.Name + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// Pattern returns the path without its keys, as in metadata.items.value.
func (p Path) Pattern() string {
	return slices.DeleteFunc(slices.Clone(p), func(step Step) bool { return step.Entry }).String()
}

// lastField is the name of the field whose value, or entry, the path leads to.
func (p Path) lastField() (name string) {
	for _, step := range p {
		if !step.Entry {
			name = within(name, step.Name)
		}
	}
	return name
}

func (p Path) field(name string) Path { return append(slices.Clip(p), Step{Name: name}) }
func (p Path) entry(key string) Path  { return append(slices.Clip(p), Step{Name: key, Entry: true}) }

// Under reports whether a path, as text, is one of the parents or lies within one.
func Under(path string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool {
		rest, found := strings.CutPrefix(path, parent)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// keyFunc tells an entry of a list from the others.
type keyFunc func(entry any, position int) string

// keyOf returns how a list's entries are told apart, which lets several writers
// share it. It returns nil for a list that is one value.
func keyOf(list Path) keyFunc {
	switch strings.TrimPrefix(list.Pattern(), "properties.") { // a template nests a VM's fields
	case "tags.items":
		return func(entry any, _ int) string { return Text(entry) }
	case "metadata.items":
		return func(entry any, _ int) string { return String(entry, "key") }
	case "nats":
		return func(entry any, _ int) string { return String(entry, "name") }
	case "backends":
		return groupKey
	case "disks":
		return DiskKey
	case "networkInterfaces", "networkInterfaces.accessConfigs", "serviceAccounts":
		return byPosition
	}
	return nil
}

func byPosition(_ any, position int) string { return strconv.Itoa(position) }

// groupKey is LOCATION/NAME, which every spelling of a group's URL ends in.
func groupKey(backend any, _ int) string {
	place, _, name := gcp.Ref(String(backend, "group")).Split()
	return place.Name() + "/" + name
}

// BootDisk is the key of a VM's boot disk.
const BootDisk = "boot"

// DiskKey is [BootDisk], or the device name that the disk has or will be given.
func DiskKey(disk any, position int) string {
	if boot := Get(disk, "boot"); boot == true || boot == nil && position == 0 {
		return BootDisk
	}
	if name := String(disk, "deviceName"); name != "" {
		return name
	}
	return "persistent-disk-" + strconv.Itoa(position)
}

func indexOf(list []any, key keyFunc, wanted string) int {
	for position, entry := range list {
		if key(entry, position) == wanted {
			return position
		}
	}
	return -1
}

// At returns the value at the path, or nil.
func (p Path) At(object Object) any {
	var value any = object
	for depth, step := range p {
		if !step.Entry {
			holder, _ := value.(Object)
			value = holder[step.Name]
			continue
		}
		list, _ := value.([]any)
		value = nil
		if at := indexOf(list, keyOf(p[:depth]), step.Name); at >= 0 {
			value = list[at]
		}
	}
	return value
}

// put sets the value at the rest of the path, from depth on; nil removes it.
func (p Path) put(holder any, depth int, value any) any {
	if depth == len(p) {
		return value
	}
	step := p[depth]
	if !step.Entry {
		object, _ := holder.(Object)
		if object == nil && value == nil {
			return holder
		}
		if object == nil {
			object = Object{}
		}
		if object[step.Name] = p.put(object[step.Name], depth+1, value); object[step.Name] == nil {
			delete(object, step.Name)
		}
		return object
	}
	list, _ := holder.([]any)
	at := indexOf(list, keyOf(p[:depth]), step.Name)
	switch {
	case at < 0 && value == nil:
		return holder
	case at < 0:
		return append(list, p.put(nil, depth+1, value))
	case value == nil && depth == len(p)-1:
		return slices.Delete(list, at, at+1)
	}
	list[at] = p.put(list[at], depth+1, value)
	return list
}
