package state

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// format is the newest layout that this program reads, and the one it writes.
// A reader drops the fields that it does not know, so one that must not be lost
// needs a new format.
const format = 2

// header is the first line of a file. A journal segment repeats the lineage and
// serial of the snapshot that it continues.
type header struct {
	Format  int    `json:"format"`
	Lineage string `json:"lineage"`
	Serial  int64  `json:"serial"`
	Segment int    `json:"segment,omitzero"`
}

var segmentName = lazy.Compile(`^` + journalPrefix + `(\d{1,18})-(\d{1,9})\.jsonl$`)

func (h header) segmentFile() string {
	return fmt.Sprintf("%s%06d-%06d.jsonl", journalPrefix, h.Serial, h.Segment)
}

// segmentSerial returns the serial of the snapshot that a journal file continues.
func segmentSerial(name string) (serial int64, ok bool) {
	parts := segmentName.FindStringSubmatch(name)
	if parts == nil {
		return 0, false
	}
	serial, err := strconv.ParseInt(parts[1], 10, 64)
	return serial, err == nil
}

var statedFormat = regexp.MustCompile(`"format":\s*(\d{1,9})`)

// checkFormat comes before all else, since a later format may frame its lines
// in another way.
func checkFormat(file string, data []byte) error {
	first, _, _ := bytes.Cut(data[:min(len(data), 256)], []byte("\n"))
	if parts := statedFormat.FindSubmatch(first); parts != nil {
		if stated, _ := strconv.Atoi(string(parts[1])); stated > format {
			return fmt.Errorf("%s has format %d, and this version of provision knows formats up to %d; "+
				"nothing was changed: use the newer version that wrote it", file, stated, format)
		}
	}
	return nil
}

// entry is a stored batch.
type entry struct {
	Deployment *Deployment          `json:"deployment,omitzero"`
	Revisions  map[string]*Revision `json:"revisions,omitempty"`
	Instances  map[string]*Instance `json:"instances,omitempty"`
	Links      map[string]*Link     `json:"links,omitempty"`
	// MergeAttributes are the instances whose attributes are given only where
	// they differ from the record before, and KeepMemos those whose memos do not.
	MergeAttributes []string `json:"merge_attributes,omitempty"`
	KeepMemos       []string `json:"keep_memos,omitempty"`
}

// shrink leaves out of a batch the bulky parts that the state already holds.
func shrink(batch Batch, before *State) entry {
	e := entry{Deployment: batch.Deployment, Revisions: batch.Revisions, Links: batch.Links, Instances: maps.Clone(batch.Instances)}
	for key, instance := range batch.Instances {
		old := before.Instances[key]
		if instance == nil || old == nil {
			continue
		}
		short := *instance
		if changed, ok := additions(old.Attributes, instance.Attributes); ok {
			short.Attributes, e.MergeAttributes = changed, append(e.MergeAttributes, key)
		}
		if len(old.Memos) > 0 && reflect.DeepEqual(old.Memos, instance.Memos) {
			short.Memos, e.KeepMemos = nil, append(e.KeepMemos, key)
		}
		e.Instances[key] = &short
	}
	return e
}

// additions returns what to lay over before to get after, if no key was removed.
func additions(before, after Values) (changed Values, ok bool) {
	changed = Values{}
	kept := 0
	for key, value := range after {
		old, had := before[key]
		if had {
			kept++
		}
		if !had || !reflect.DeepEqual(old, value) {
			changed[key] = value
		}
	}
	return changed, kept > 0 && kept == len(before)
}

// expand undoes shrink.
func (e entry) expand(before *State) (Batch, error) {
	restore := func(keys []string, part func(instance, old *Instance)) error {
		for _, key := range keys {
			if e.Instances[key] == nil || before.Instances[key] == nil {
				return fmt.Errorf("it changes the unknown instance %q", key)
			}
			part(e.Instances[key], before.Instances[key])
		}
		return nil
	}
	err := restore(e.MergeAttributes, func(instance, old *Instance) {
		if len(instance.Attributes) == 0 {
			instance.Attributes = old.Attributes
			return
		}
		merged := make(Values, len(old.Attributes))
		maps.Copy(merged, old.Attributes)
		maps.Copy(merged, instance.Attributes)
		instance.Attributes = merged
	})
	if err == nil {
		err = restore(e.KeepMemos, func(instance, old *Instance) { instance.Memos = old.Memos })
	}
	return Batch{Deployment: e.Deployment, Revisions: e.Revisions, Instances: e.Instances, Links: e.Links}, err
}
