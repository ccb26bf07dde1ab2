package imports

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/nodes"
)

func TestServicesSurvive(t *testing.T) {
	p := filled(t, e2e.Read(t, "testdata", "services.yaml"))
	p.importing("external.yaml")
	p.WithoutMutations(func() { p.Run("install", "external.yaml", "-d", "external") })
	p.Settled("external.yaml", "-d", "external")

	blueprint, warnings := p.takeOver()
	if warnings != "" || strings.Contains(blueprint, "use_external_resource") {
		t.Errorf("not all was taken over:\n%s\n%s", warnings, blueprint)
	}
	for _, of := range nodes.Types() {
		kinds, _ := of.Import.([]importer.Kind)
		for _, kind := range kinds {
			if kind.API != "" {
				e2e.Says(t, blueprint, "type: cloudify.nodes.gcp."+kind.NodeType+"\n")
			}
		}
	}

	e2e.Says(t, blueprint, "\n  front:\n") // and not the number that GCP chose

	other := newProject(t, "second-home")
	other.Write(blueprintFile, strings.ReplaceAll(blueprint, p.id, other.id))
	other.Run("install", blueprintFile)
	for _, difference := range differences("", p.services(), other.services()) {
		t.Error(difference)
	}
	p.Uninstall()
}

var (
	chosenNumber = regexp.MustCompile(`\d{9,}`)
	// chosenField matches what differs between any two objects of these APIs. A cluster repeats two fields of its first pool.
	chosenField = regexp.MustCompile(`^(id|etag|\w+Time|\w+Fingerprint|provision-nonce|endpoint|resourceVersion|initialNodeCount)$`)
)

// services is [project.objects] for the further APIs.
func (p *project) services() object {
	all := object{}
	for _, each := range p.Cloud.Resources() {
		if !strings.HasPrefix(e2e.Text(each["kind"]), "compute#") {
			plain := p.plain(each).(object)
			all[e2e.Text(plain["kind"])+" "+e2e.Text(plain["name"])] = plain
		}
	}
	return all
}

func (p *project) plain(value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for name, item := range value {
			if item = p.plain(item); !chosenField.MatchString(name) && item != "" && (!strings.HasSuffix(name, "abels") || e2e.Text(item) != "{}") {
				kept[name] = item
			}
		}
		return kept
	case []any:
		for i, item := range value {
			value[i] = p.plain(item)
		}
	case string:
		return chosenNumber.ReplaceAllString(strings.NewReplacer(p.id, "PROJECT", "Made by provision", "").Replace(ownMark.ReplaceAllString(value, "")), "N")
	}
	return value
}
