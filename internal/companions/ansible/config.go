package ansible

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/shlex"
	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// settingNames are the values of a run that a node can hold.
var settingNames = strings.Fields(`playbook_path site_yaml_path playbook_source_path additional_playbook_files sources
	run_data options_config ansible_env_vars debug_level additional_args start_at_task ssh_common_args ssh_extra_args
	scp_extra_args sftp_extra_args timeout tags auto_tags number_of_attempts sensitive_keys store_facts log_stdout
	remerge_sources extra_packages galaxy_collections roles ansible_external_venv ansbile_external_venv
	ansible_playbook_executable_path module_path kerberos_config`)

// The flags of ansible-playbook that options_config may set.
var (
	switchFlags = strings.Fields("become check diff flush-cache force-handlers syntax-check list-hosts list-tags list-tasks")
	valueFlags  = strings.Fields(`become-method become-password-file become-user connection connection-password-file forks
		inventory limit module-path private-key scp-extra-args sftp-extra-args skip-tags ssh-common-args ssh-extra-args
		start-at-task tags timeout user vault-id vault-password-file`)
	flagAliases = map[string]string{"remote-user": "user", "private-key-file": "private-key", "key-file": "private-key", "subset": "limit"}
)

// config is what one run of a playbook was asked for.
type config struct {
	values input.Reader

	playbook, source string
	flags            []string
	// extraVars are maps, and references such as @file, weakest first.
	extraVars  []any
	env        map[string]string
	tags       []string
	autoTags   bool
	attempts   int
	storeFacts bool
	logStdout  bool
	kerberos   string
	modulePath string
	tools      toolchain
}

// valuesOf takes each value from the operation's inputs, else from the node. A
// relationship reads its source's runtime properties before its properties.
func valuesOf(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	values := plugin.Values{}
	lay := func(layer plugin.Values) {
		// The two names are one setting, so a stronger layer replaces both.
		if !plain.Empty(layer["playbook_path"]) || !plain.Empty(layer["site_yaml_path"]) {
			delete(values, "playbook_path")
			delete(values, "site_yaml_path")
		}
		for _, name := range settingNames {
			if !plain.Empty(layer[name]) {
				values[name] = layer[name]
			}
		}
	}
	if subject.Node.Is(executorType, playbookType) {
		lay(subject.Node.Properties)
	}
	if subject.Link != nil && subject.Link.Is("cloudify.relationships.ansible.run_on_host") && !subject.Node.Is(executorType) {
		lay(subject.Node.Attributes)
	}
	lay(operation.Inputs)
	return values
}

func readConfig(subject *plugin.Subject, operation plugin.Operation) *config {
	values := input.New(valuesOf(subject, operation))
	c := &config{
		values:     values,
		playbook:   cmp.Or(values.Text("playbook_path"), values.Text("site_yaml_path")),
		source:     values.Text("playbook_source_path"),
		env:        plain.Env(values, "ansible_env_vars"),
		tags:       values.Strings("tags"),
		autoTags:   values.Bool("auto_tags", false),
		attempts:   int(values.Between("number_of_attempts", 3, 1, 1000)),
		storeFacts: values.Bool("store_facts", true),
		logStdout:  values.Bool("log_stdout", true),
		kerberos:   values.Text("kerberos_config"),
		modulePath: values.Text("module_path"),
		tools:      readToolchain(values),
	}
	if level := int(values.Between("debug_level", 2, 0, 6)); level > 0 {
		c.flags = append(c.flags, "-"+strings.Repeat("v", level))
	}
	for _, name := range []string{"timeout", "start_at_task", "ssh_common_args", "ssh_extra_args", "scp_extra_args", "sftp_extra_args"} {
		if value := values.Text(name); value != "" {
			c.flags = append(c.flags, "--"+strings.ReplaceAll(name, "_", "-")+"="+value)
		}
	}
	c.readOptions(values.Section("options_config"))
	c.readArguments(values)
	if runData := values.Section("run_data").Values; len(runData) > 0 {
		c.extraVars = append(c.extraVars, runData)
	}
	return c
}

func (c *config) readOptions(options input.Reader) {
	for _, name := range slices.Sorted(maps.Keys(options.Values)) {
		flag := strings.ReplaceAll(name, "_", "-")
		flag = cmp.Or(flagAliases[flag], flag)
		switch {
		case flag == "extra-vars":
			for _, value := range fields.List(options.Values[name]) {
				c.addExtraVars(options, name, value)
			}
		case flag == "verbosity":
			c.env["ANSIBLE_VERBOSITY"] = options.Text(name)
		case slices.Contains(switchFlags, flag):
			if options.Bool(name, false) {
				c.flags = append(c.flags, "--"+flag)
			}
		case !slices.Contains(valueFlags, flag):
			options.Cautionf(name, "is not a flag of ansible-playbook, and is left out")
		case !plain.Empty(options.Values[name]):
			c.flags = append(c.flags, "--"+flag+"="+strings.Join(options.Strings(name), ","))
		}
	}
}

// readArguments takes additional_args. Its extra variables go to a file, like
// all others, since arguments are visible to every user of the machine.
func (c *config) readArguments(values input.Reader) {
	const key = "additional_args"
	for words := plain.Words(values, key); len(words) > 0; words = words[1:] {
		switch word := words[0]; {
		case (word == "-e" || word == "--extra-vars") && len(words) > 1:
			words = words[1:]
			c.addExtraVars(values, key, words[0])
		case strings.HasPrefix(word, "--extra-vars="):
			c.addExtraVars(values, key, strings.TrimPrefix(word, "--extra-vars="))
		case strings.HasPrefix(word, "-e") && word != "-e":
			c.addExtraVars(values, key, strings.TrimPrefix(word[2:], "="))
		default:
			c.flags = append(c.flags, word)
		}
	}
}

// addExtraVars takes a map, or what follows -e: @FILE, YAML or NAME=VALUE pairs.
func (c *config) addExtraVars(from input.Reader, key string, value any) {
	text, isText := value.(string)
	if _, isMap := value.(map[string]any); isMap || strings.HasPrefix(text, "@") {
		c.extraVars = append(c.extraVars, value)
		return
	}
	vars := plugin.Values{}
	valid := isText || value == (plugin.Unknown{})
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		valid = yaml.Unmarshal([]byte(text), &vars) == nil
	} else {
		pairs, err := shlex.Split(text)
		valid = valid && err == nil
		last := ""
		for _, pair := range pairs {
			if name, value, found := strings.Cut(pair, "="); found {
				vars[name], last = value, name
			} else if last != "" { // as in name={{ other }}
				vars[last] = vars[last].(string) + " " + pair
			} else {
				valid = false
			}
		}
	}
	if !valid {
		from.Rejectf(key, "has extra variables that are neither NAME=VALUE pairs, a map nor @FILE")
	}
	c.extraVars = append(c.extraVars, derived{vars: vars, from: from.Values[key]})
}

// derived are variables cut out of a text, which decides whether they are literal.
type derived struct {
	vars plugin.Values
	from any
}

// secrets returns the passwords and keys among the values.
func (c *config) secrets() []string {
	keys := c.values.Strings("sensitive_keys")
	secrets := secretsIn(c.values.Values, keys)
	for _, vars := range c.extraVars {
		if vars, isDerived := vars.(derived); isDerived {
			secrets = append(secrets, secretsIn(vars.vars, keys)...)
		}
	}
	return secrets
}

var passwordVariables = strings.Fields(`ansible_password ansible_ssh_pass ansible_ssh_password ansible_become_pass
	ansible_become_password ansible_sudo_pass`)

func secretsIn(tree any, sensitiveKeys []string) []string {
	var secrets []string
	var search func(tree any, sensitive bool)
	search = func(tree any, sensitive bool) {
		switch tree := tree.(type) {
		case map[string]any:
			for key, item := range tree {
				search(item, sensitive || slices.Contains(sensitiveKeys, key) || slices.Contains(passwordVariables, key))
			}
		case []any:
			for _, item := range tree {
				search(item, sensitive)
			}
		case string:
			if _, isKey := remote.KeyText(tree); isKey || sensitive && tree != "" {
				secrets = append(secrets, tree)
			}
		}
	}
	search(tree, false)
	return secrets
}
