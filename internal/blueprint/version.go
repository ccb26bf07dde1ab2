package blueprint

import (
	"slices"
	"strings"
)

// dslVersion is the minor number of a tosca_definitions_version.
type dslVersion int

const (
	dsl10 dslVersion = iota
	dsl11
	dsl12
	dsl13
	dsl14
	dsl15
	latestDSL = dsl15
)

const versionKey = "tosca_definitions_version"

var versionNames = []string{
	"cloudify_dsl_1_0", "cloudify_dsl_1_1", "cloudify_dsl_1_2",
	"cloudify_dsl_1_3", "cloudify_dsl_1_4", "cloudify_dsl_1_5",
}

func (v dslVersion) String() string { return versionNames[v] }

func (l *loader) readVersion(main *file) {
	if main.root.get(versionKey).isNull() {
		l.errorf(main.root.pos(), "the blueprint has no version; add \"%s: %s\"", versionKey, latestDSL)
	} else if version, ok := l.versionOf(main); ok {
		l.version = version
	}
}

func (l *loader) versionOf(f *file) (dslVersion, bool) {
	written := f.root.get(versionKey)
	if written.isNull() {
		return 0, false
	}
	name := strings.TrimSpace(written.text)
	index := slices.IndexFunc(versionNames, func(known string) bool { return name == known || name == known+"_0" })
	if index < 0 {
		l.errorf(written.pos(), "%s %q is not supported; use %s to %s", versionKey, name, dsl10, latestDSL)
	}
	return dslVersion(index), index >= 0
}

// gate refuses a feature that is newer than the main file's version.
func (l *loader) gate(e *element, since dslVersion, feature string) {
	if e != nil && l.version < since && !e.file.exempt {
		l.errorf(e.pos(), "%s needs %s or later, and the blueprint is %s; raise its %s", feature, since, l.version, versionKey)
	}
}
