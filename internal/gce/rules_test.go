package gce_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// parse reads YAML's flow style as the JSON that it stands for. ? is unknown.
func parse(t *testing.T, text string) fields.Object {
	t.Helper()
	var value fields.Object
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "?", `"\uFDD0"`)), &value); err != nil {
		t.Fatal(err)
	}
	object, err := fields.Convert[fields.Object](value)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestSettingsAreConformedAndMerged(t *testing.T) {
	for name, test := range map[string]struct{ body, settings, want string }{
		"deep, and wins":     {`{scheduling: {preemptible: true, onHostMaintenance: A}}`, `{scheduling: {on_host_maintenance: B}}`, `{scheduling: {preemptible: true, onHostMaintenance: B}}`},
		"zeros arrive":       {`{canIpForward: true, serviceAccounts: [{email: a}]}`, `{can_ip_forward: false, service_accounts: [], labels: {}}`, `{canIpForward: false, serviceAccounts: [], labels: {}}`},
		"null omits":         {`{description: a, hostname: b}`, `{description: null}`, `{hostname: b}`},
		"free keys stay":     {`{}`, `{labels: {cost_center: 7}}`, `{labels: {cost_center: "7"}}`},
		"tags by union":      {`{tags: {items: [a, b]}}`, `{tags: {items: [b, c]}}`, `{tags: {items: [a, b, c]}}`},
		"metadata by key":    {`{metadata: {items: [{key: a, value: x}, {key: b, value: x}]}}`, `{metadata: {items: {key: b, value: z}}}`, `{metadata: {items: [{key: a, value: x}, {key: b, value: z}]}}`},
		"nics by position":   {`{networkInterfaces: [{network: a}]}`, `{network_interfaces: [{network_ip: i, access_configs: {nat_ip: null}}, {network: b}]}`, `{networkInterfaces: [{network: a, networkIP: i, accessConfigs: [{}]}, {network: b}]}`},
		"disks by position":  {`{disks: [{boot: true}]}`, `{disks: {initialize_params: {disk_size_gb: 20}}}`, `{disks: [{boot: true, initializeParams: {diskSizeGb: "20"}}]}`},
		"unknown field sent": {`{}`, `{brand_new: {some_key: 1}}`, `{brandNew: {some_key: 1}}`},
		"unknown value":      {`{}`, `{deletion_protection: ?}`, `{deletionProtection: ?}`},
	} {
		settings, _ := fields.Conform(parse(t, test.settings), fields.SchemaOf(compute.Instance{}))
		if got := gce.Rules.Merge(parse(t, test.body), settings); !reflect.DeepEqual(got, parse(t, test.want)) {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestConformReportsProblems(t *testing.T) {
	_, problems := fields.Conform(parse(t, `{deletion_protecton: true, scheduling: {preemptible: maybe}}`), fields.SchemaOf(&compute.Instance{}))
	if len(problems) != 2 || problems[0].Fatal || !strings.Contains(problems[0].Message, `"deletionProtection"`) ||
		!problems[1].Fatal || !slices.Equal(problems[1].Path, []string{"scheduling", "preemptible"}) {
		t.Errorf("got %+v, want a warning with the nearest name, then an error with its path", problems)
	}
}

func TestDiff(t *testing.T) {
	for name, test := range map[string]struct{ applied, echoed, want, live, changes string }{
		"server defaults":  {`{a: 1}`, ``, ``, `{a: 1, b: 2}`, ``},
		"a default is set": {`{}`, ``, `{priority: 1000}`, `{priority: 1000}`, ``},
		"URL forms":        {`{network: global/networks/n}`, ``, ``, `{network: "https://x/compute/v1/projects/p/global/networks/n"}`, ``},
		"order":            {`{sourceRanges: [a, b]}`, ``, `{sourceRanges: [b, a]}`, `{sourceRanges: [a, b]}`, ``},
		"respelt":          {`{portRange: "80"}`, `{portRange: 80-80}`, ``, `{portRange: 80-80}`, ``},
		"respelt, drifted": {`{portRange: "80"}`, `{portRange: 80-80}`, ``, `{portRange: 81-81}`, `portRange drift`},
		"never returned":   {`{privateKey: a}`, `{}`, ``, `{}`, ``},
		"hidden and new":   {`{privateKey: a}`, `{}`, `{privateKey: b}`, `{}`, `privateKey`},
		"to true":          {`{disabled: false}`, ``, `{disabled: true}`, `{}`, `disabled`},
		"to false":         {`{disabled: true}`, ``, `{disabled: false}`, `{disabled: true}`, `disabled`},
		"others' entries":  {`{tags: {items: [a]}, labels: {a: x}}`, ``, ``, `{tags: {items: [z, a]}, labels: {a: x, z: x}}`, ``},
		"entry lost":       {`{tags: {items: [a]}}`, ``, ``, `{tags: {items: [z]}}`, `tags.items[a] drift`},
		"ours removed":     {`{tags: {items: [a]}, labels: {a: x}}`, ``, `{}`, `{tags: {items: [z, a]}, labels: {a: x, z: x}}`, `labels.a, tags.items[a]`},
		"ports narrowed":   {`{allowed: [{IPProtocol: tcp}]}`, ``, ``, `{allowed: [{IPProtocol: tcp, ports: ["22"]}]}`, `allowed drift`},
		"field dropped":    {`{hostRules: [{a: 1, b: 2}]}`, ``, `{hostRules: [{a: 1}]}`, `{hostRules: [{a: 1, b: 2}]}`, `hostRules`},
		"unknown":          {`{a: x}`, ``, `{a: ?}`, `{a: x}`, `a`},
		"unknown key":      {`{tags: {items: [a]}}`, ``, `{tags: {items: [?]}}`, `{tags: {items: [a]}}`, `tags.items`},
	} {
		applied := gce.Rules.NewApplied(parse(t, test.applied), parse(t, cmp.Or(test.echoed, test.applied)))
		var got []string
		for _, change := range gce.Rules.Diff(parse(t, cmp.Or(test.want, test.applied)), applied, parse(t, test.live)) {
			if got = append(got, change.Path.String()); change.Drift {
				got[len(got)-1] += " drift"
			}
		}
		if strings.Join(got, ", ") != test.changes {
			t.Errorf("%s: got %q, want %q", name, got, test.changes)
		}
	}
}

func TestAPatchKeepsWhatOthersAdded(t *testing.T) {
	applied := parse(t, `{labels: {a: x, b: x}, backends: [{group: zones/z/instanceGroups/ours}], hostRules: [{a: 1}]}`)
	live := gce.Rules.Merge(applied, parse(t, `{labels: {theirs: x}, backends: [{group: zones/z/instanceGroups/theirs}]}`))
	next := fields.Apply(live, gce.Rules.Diff(parse(t, `{labels: {b: z}}`), fields.Applied{Body: applied}, live))
	want := parse(t, `{labels: {a: null, b: z, theirs: x}, backends: [{group: zones/z/instanceGroups/theirs}], hostRules: []}`)
	if got := fields.MergePatch(live, next, "labels", "backends", "hostRules"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADeltaLeadsFromOneBodyToAnother(t *testing.T) {
	for name, test := range map[string]struct{ base, target, want string }{
		"nothing":       {`{a: 1, tags: {items: [x, y]}}`, `{a: 1, tags: {items: [y, x]}}`, `{}`},
		"nested":        {`{scheduling: {a: 1, b: 2}}`, `{scheduling: {a: 1, b: 3}}`, `{scheduling: {b: 3}}`},
		"removed":       {`{description: a, networkTier: PREMIUM}`, `{}`, `{description: null}`},
		"keyed entry":   {`{metadata: {items: [{key: a}]}}`, `{metadata: {items: [{key: a}, {key: b}]}}`, `{metadata: {items: [{key: b}]}}`},
		"by position":   {`{disks: [{boot: true}]}`, `{disks: [{boot: true}, {type: SCRATCH}]}`, `{disks: [{}, {type: SCRATCH}]}`},
		"a plain list":  {`{hostRules: [{a: 1}]}`, `{hostRules: [{a: 1}, {a: 2}]}`, `{hostRules: [{a: 1}, {a: 2}]}`},
		"a bare switch": {`{}`, `{logConfig: {}}`, `{logConfig: {}}`},
	} {
		if got := gce.Rules.Delta(parse(t, test.base), parse(t, test.target)); !reflect.DeepEqual(got, parse(t, test.want)) {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestPathsAreRespelt(t *testing.T) {
	for typed, want := range map[string]string{
		"can_ip_forward":                  "canIpForward",
		"labels.cost_center":              "labels.cost_center",
		"metadata.startup-script":         "metadata.items[startup-script]",
		"metadata.items[a.b]":             "metadata.items[a.b]",
		"network_interfaces.0.network_ip": "networkInterfaces[0].networkIP",
		"disks.initialize_params":         "disks.initializeParams",
	} {
		if got, problem := gce.Rules.Respell(fields.SchemaOf(compute.Instance{}), typed); got != want || problem != "" {
			t.Errorf("%s: got %s (%s), want %s", typed, got, problem, want)
		}
	}
	for _, typed := range []string{"lables", "name.first", "guest_accelerators.0", "scheduling.[", "[0]"} {
		if _, problem := gce.Rules.Respell(fields.SchemaOf(compute.Instance{}), typed); problem == "" {
			t.Errorf("%s is accepted", typed)
		}
	}
}

func TestAnUpdateIsReadBack(t *testing.T) {
	for name, test := range map[string]struct{ applied, sent, live, ineffective string }{
		"taken":            {`{a: x}`, `{a: y}`, `{a: y}`, ``},
		"respelt":          {`{a: x}`, `{a: y}`, `{a: Y}`, ``},
		"ignored":          {`{a: x}`, `{a: y}`, `{a: x}`, `a`},
		"not cleared":      {`{a: x}`, `{}`, `{a: x}`, `a`},
		"back to a number": {`{a: 30}`, `{}`, `{a: 30}`, ``},
	} {
		before := parse(t, test.applied)
		next, ineffective := gce.Rules.Advance(fields.Applied{Body: before}, parse(t, test.sent), []string{"a"}, before, parse(t, test.live))
		stays := len(gce.Rules.Diff(parse(t, test.sent), next, parse(t, test.live))) > 0
		if strings.Join(ineffective, " ") != test.ineffective || stays != (test.ineffective != "") {
			t.Errorf("%s: %q had no effect, and a later plan has a change: %v", name, ineffective, stays)
		}
	}
}
