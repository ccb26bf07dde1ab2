package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// component is a node that stands for another deployment, as its properties describe it.
type component struct {
	inputs.Reader
	*plugin.Subject
	// id is the deployment's name.
	id string
	// shared says that the deployment is only read.
	shared bool
}

const (
	blueprintConfig  = "resource_config.blueprint"
	deploymentConfig = "resource_config.deployment"
	// ownedKey holds, in a component's memo, the name of the child that it has made.
	ownedKey = "deployment"
	// formerKey holds there the owner that an adopted child goes on naming until its next install.
	formerKey = "former_owner"
)

// configKeys are those that Cloudify reads in each map of a component, whose type declares none.
var configKeys = map[string]string{
	"resource_config": "blueprint deployment executions_start_args reexecute node_instance",
	blueprintConfig:   "id blueprint_archive main_file_name external_resource labels",
	deploymentConfig:  "id inputs external_resource auto_inc_suffix labels logs outputs all_outputs",
}

// readComponent lets the inputs of operations win over the properties, as Cloudify does.
func readComponent(s *plugin.Subject) *component {
	values := maps.Clone(s.Node.Properties)
	for _, operation := range s.Operations {
		for _, name := range []string{"resource_config", "secrets"} {
			if given := operation.Inputs[name]; !fields.IsZero(given) && operation.Phase == plugin.PhaseInstall {
				values[name] = given
			}
		}
	}
	c := &component{Reader: inputs.New(fields.FromContract(values).(fields.Object)), Subject: s}
	c.Map("resource_config")
	c.id = c.Text(deploymentConfig + ".id")
	if c.shared = s.Node.Is("cloudify.nodes.SharedResource") || c.Bool(deploymentConfig+".external_resource", false); c.shared {
		if c.Require(deploymentConfig + ".id"); c.id != "" && c.id == s.Environment.Deployment {
			c.Errorf(deploymentConfig+".id", "deployment %q cannot read itself; name another, or install this one with another -d", c.id)
		}
	} else if c.id == "" {
		c.id = strings.Trim(notInName.ReplaceAllString(s.Node.ID, "-"), "-_.")
	}
	if err := state.CheckName(c.id); err != nil && c.id != "" && fields.Known(c.id) {
		c.Errorf(deploymentConfig+".id", "%v", err)
	}
	for _, path := range slices.Sorted(maps.Keys(configKeys)) {
		known := strings.Fields(configKeys[path])
		for _, key := range fields.Keys(fields.As[fields.Object](c.Value(path))) {
			if !slices.Contains(known, key) {
				c.Warnf(path+"."+key, "%s.%s is not used%s; docs/components.md says what is", path, key, spelling.Suggest(key, known))
			}
		}
	}
	for _, unused := range []string{"client", "plugins", "resource_config.reexecute", "resource_config.executions_start_args.workflow_id"} {
		if c.Has(unused) {
			c.Warnf(unused, "%s is not used, since there is no Manager; docs/cloudify.md says what happens instead", unused)
		}
	}
	return c
}

var notInName = lazy.Compile(`[^A-Za-z0-9._-]`)

func (c *component) owned() string {
	name, _ := c.Node.Memo[ownedKey].(string)
	return name
}

// names returns those that its child may have.
func (c *component) names() (names []string) {
	if !c.Bool(deploymentConfig+".auto_inc_suffix", false) {
		return []string{c.id}
	}
	const suffixes = 10
	for i := range suffixes {
		names = append(names, c.id+"-"+strconv.Itoa(i))
	}
	return names
}

func (c *component) isProxy() bool { return c.Node.Is("cloudify.nodes.DeploymentProxy") }

func claimOn(deployment string) string { return "deployment " + deployment }

// passed returns a map that goes to the child, in which a value may be [plugin.Unknown].
func (c *component) passed(path string) map[string]any {
	values, _ := fields.ToContract(c.Map(path)).(map[string]any)
	return values
}

// bind checks the inputs that the node gives, against the child's model.
func (c *component) bind(model *blueprint.Model) map[string]any {
	const path = deploymentConfig + ".inputs"
	given := map[string]blueprint.Given{}
	for name, value := range c.passed(path) {
		given[name] = blueprint.Given{Value: value}
	}
	for name := range model.Inputs {
		if c.Value(path) == fields.Unknown {
			given[name] = blueprint.Given{Value: plugin.Unknown{}}
		}
	}
	bound, problems := model.BindInputs(given, false)
	for _, problem := range problems {
		level := plugin.LevelWarning
		if problem.Severity == blueprint.SeverityError {
			level = plugin.LevelError
		}
		message, _, _ := strings.Cut(problem.Message, "; give it with -i")
		c.Diagnostics = append(c.Diagnostics, plugin.Diagnostic{Level: level, Path: strings.Split(path, "."), Message: path + ": " + message})
	}
	return bound
}

// labels reads a list of one-key maps, or one map.
func (c *component) labels(parent string) map[string]any {
	labels := map[string]any{blueprint.ParentLabel: []any{parent}}
	for _, item := range fields.List(c.Value(deploymentConfig + ".labels")) {
		for key, value := range fields.As[fields.Object](item) {
			key = strings.ToLower(key)
			labels[key] = append(fields.As[[]any](labels[key]), fields.List(value)...)
		}
	}
	if !fields.Known(labels) {
		c.Errorf("", "its labels must be known before the run; build them from inputs")
	}
	return labels
}

// attributes returns the node's runtime properties, given the deployment as it is or as it is planned.
func (c *component) attributes(d *Deployment) (plugin.Values, error) {
	deployment := plugin.Values{"id": d.Name()}
	attributes := plugin.Values{"deployment": deployment}
	var err error
	switch {
	case c.Node.Is("cloudify.nodes.NodeInstanceProxy"):
		attributes["NodeInstanceProxy"], err = c.instancesOf(d)
	case c.isProxy():
		deployment["outputs"], err = c.outputsOf(d)
	default:
		attributes["capabilities"], err = d.engine.Section(blueprint.SectionCapabilities)
	}
	if !c.Node.Is("cloudify.nodes.SharedResource") {
		attributes["blueprint"] = fields.ToContract(plugin.Values{
			"id": cmp.Or(c.Text(blueprintConfig+".id"), c.Node.ID), "blueprint_archive": c.Text(blueprintConfig + ".blueprint_archive"), "application_file_name": c.mainFile(),
		})
	}
	return attributes, err
}

func (c *component) mainFile() string {
	return cmp.Or(c.Text(blueprintConfig+".main_file_name"), "blueprint.yaml")
}

func (c *component) outputsOf(d *Deployment) (map[string]any, error) {
	all, err := d.engine.Section(blueprint.SectionOutputs)
	names := c.StringMap(deploymentConfig + ".outputs")
	if len(names) == 0 && c.Bool(deploymentConfig+".all_outputs", true) {
		return all, err
	}
	chosen := map[string]any{}
	for theirs, ours := range names {
		if chosen[ours] = all[theirs]; all[theirs] == nil {
			chosen[ours] = ""
		}
	}
	return chosen, err
}

func (c *component) instancesOf(d *Deployment) (map[string]any, error) {
	wantedNode, wantedID := c.Text("resource_config.node_instance.node.id"), c.Text("resource_config.node_instance.id")
	byNode, err := d.engine.InstanceAttributes()
	chosen := map[string]any{}
	for node, instances := range byNode {
		for id, attributes := range instances {
			if cmp.Or(wantedNode, node) == node && cmp.Or(wantedID, id) == id {
				chosen[id] = attributes
			}
		}
	}
	return chosen, err
}
