package daytwo

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// settingsRow is a stack, and additional_settings that its node "it" goes through in turn.
type settingsRow struct {
	Object string
	Stack  object
	Steps  []object
	// Lasting are the fields that keep a value once they have had one.
	Lasting []string
}

// After each step the object must be what a fresh install of that step gives, with no replacement on the way.
func TestSettingsComeAndGoInPlace(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	var rows map[string]settingsRow
	text, err := os.ReadFile(filepath.Join(e2e.Root(), "testdata", "daytwo", "settings.yaml"))
	e2e.Must(t, err, yaml.Unmarshal(text, &rows))
	for name, row := range rows {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDeployment(t)
			d.set(row.Stack).install()
			for _, settings := range append(row.Steps, object{}) {
				nodes := merged(row.Stack, object{"it": object{"additional_settings": object{}}})
				maps.Copy(nodes["it"].(object)["additional_settings"].(object), settings) // with its nulls
				d.set(nodes).plans("update it")
				d.install()
				fresh := newDeployment(t)
				fresh.set(nodes).install()
				got, want := row.stable(d), row.stable(fresh)
				for _, change := range slices.Concat(gce.Rules.Diff(want, fields.Applied{Body: want}, got), gce.Rules.Foreign(want, nil, got)) {
					if change.Old == "off" && change.New == nil { // as good as no DNSSEC
						continue
					}
					t.Errorf("after %s, %s is %s, want %s", e2e.Text(settings), change.Path, e2e.Text(change.Old), e2e.Text(change.New))
				}
			}
		})
	}
}

// stable returns the row's object without what differs from one install to the next.
func (row settingsRow) stable(d *deployment) object {
	kind, name, _ := strings.Cut(row.Object, " ")
	live, err := fields.Convert[object](d.get(kind, name))
	e2e.Must(d.T, err)
	return fields.Without(live, append(row.Lasting, strings.Fields(`id description creationTimestamp creationTime
		fingerprint labelFingerprint selfLinkWithId lastStartTimestamp lastStopTimestamp metadata.fingerprint tags.fingerprint
		networkInterfaces.fingerprint networkInterfaces.accessConfigs.natIP`)...)...)
}
