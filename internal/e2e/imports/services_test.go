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
			if kind.API != "" && kind.Within == "" && kind.Option == "" {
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

func TestLoggingAboveAProjectSurvives(t *testing.T) {
	e2e.NeedLong(t)
	for scope, parent := range map[string]string{"Folders": "folders/1", "Organizations": "organizations/2", "BillingAccounts": "billingAccounts/0A-1B"} {
		t.Run(scope, func(t *testing.T) {
			p := filled(t, `- PUT pubsub/v1/~/topics/kept: {}`)
			p.API("POST", "/logging/v2/"+parent+"/sinks", object{"name": "audit", "destination": "storage.googleapis.com/audit"})
			p.API("POST", "/logging/v2/"+parent+"/exclusions", object{"name": "noise", "filter": "severity<INFO"})
			blueprint, warnings := p.importing(blueprintFile, "--parent", parent, "--own")
			e2e.Says(t, blueprint, "Logging."+scope+".sinks\n", "Logging."+scope+".exclusions\n")
			if changes := p.Plan(blueprintFile, "--strict"); len(changes) > 0 || warnings != "" || len(p.Status()) != 2 {
				t.Errorf("the plan is %+v after this import:\n%s%s", changes, warnings, blueprint)
			}
			p.API("DELETE", p.url("pubsub/v1/~/topics/kept"), nil)
			p.Uninstall()
		})
	}
}

func TestSystemDatabasesAreLeftOut(t *testing.T) {
	e2e.NeedLong(t)
	p := filled(t, `
- sqladmin/v1/~/instances: {name: shop, databaseVersion: MYSQL_8_4, settings: {tier: db-f1-micro}}
- sqladmin/v1/~/instances/shop/databases: {name: orders}`)
	if blueprint, _ := p.importing(blueprintFile, "--kind", "sqladmin/databases", "--own"); len(p.Status()) != 1 {
		t.Errorf("more than one database was taken over:\n%s", blueprint)
	}
}

func TestImportedGrantsAreNeverRevoked(t *testing.T) {
	e2e.NeedLong(t)
	for name, on := range map[string]string{"project": "projects/first-home", "folder": "folders/1"} {
		t.Run(name, func(t *testing.T) {
			p := filled(t, `- iam/v1/~/serviceAccounts: {accountId: former}`)
			const former = "former@first-home.iam.gserviceaccount.com"
			p.API("POST", "/cloudresourcemanager/v3/"+on+":setIamPolicy", `{"policy": {"version": 3, "bindings": [
				{"role": "roles/viewer", "members": ["user:ann@example.com", "serviceAccount:`+former+`"]},
				{"role": "roles/viewer", "members": ["user:bob@example.com"], "condition": {"title": "Never", "expression": "false"}},
				{"role": "roles/run.serviceAgent", "members": ["serviceAccount:service-1@serverless-robot-prod.iam.gserviceaccount.com"]}]}}`)
			p.API("DELETE", p.url("iam/v1/~/serviceAccounts/"+former), nil)
			flags := []string{"--grants", "--own"}
			if name != "project" {
				flags = append(flags, "--parent", on)
			}
			blueprint, warnings := p.importing(blueprintFile, flags...)
			e2e.Says(t, blueprint+warnings, "user:ann@example.com", "title: Never", "stay external")
			if strings.Contains(blueprint, "serviceAccount:") {
				t.Errorf("an agent or a deleted account is imported:\n%s", blueprint)
			}
			p.Settled(blueprintFile)
			p.WithoutMutations(func() {
				p.Write(blueprintFile, strings.ReplaceAll(blueprint, "use_external_resource: true", ""))
				p.Run("install", blueprintFile)
				p.Settled(blueprintFile)
				p.Uninstall()
			})
		})
	}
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
