// Package keys is the plugin that generates RSA key pairs for SSH.
package keys

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const createTask = "cloudify_ssh_key.operations.create"

// The keys of the memo. It is written before any file is, so an interrupted
// create resumes with the same pair and knows which files are its own.
const (
	memoKey     = "private_key"
	memoBits    = "bits"
	memoSecrets = "secrets" // the stem of the secrets that this instance set
	memoFiles   = "files"   // the digest of each file that it wrote, by path
)

// New returns the plugin.
func New() *plugin.Simple {
	return &plugin.Simple{
		Tasks: map[string]plugin.Task{createTask: create, "cloudify_ssh_key.operations.delete": remove},
		Fingerprint: func(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
			if operation.Task != createTask {
				return nil
			}
			return valuesOf(subject, operation)
		},
		Review: review,
	}
}

type config struct {
	name                        string
	bits                        int
	privatePath, publicPath     string
	useStore, reuse             bool
	exportPublic, exportPrivate bool
}

// valuesOf lays the operation's inputs over the properties that matter.
func valuesOf(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	values := plugin.Values{}
	for _, layer := range []plugin.Values{subject.Node.Properties, subject.Node.Attributes, operation.Inputs} {
		for _, name := range []string{"resource_config", "use_secret_store", "use_secrets_if_exist", "store_public_key_material", "store_private_key_material"} {
			if !plain.Empty(layer[name]) {
				values[name] = layer[name]
			}
		}
	}
	return values
}

func readConfig(subject *plugin.Subject, values input.Reader) config {
	resource := values.Section("resource_config")
	c := config{
		name:          cmp.Or(resource.Text("key_name"), subject.Environment.Deployment+"-"+subject.Node.ID),
		bits:          int(resource.Between("bits", 2048, 1024, 16384)),
		privatePath:   keyPath(subject, resource.Text("private_key_path"), "private"),
		publicPath:    keyPath(subject, resource.Text("public_key_path"), "public"),
		useStore:      values.Bool("use_secret_store", true),
		reuse:         values.Bool("use_secrets_if_exist", false),
		exportPublic:  values.Bool("store_public_key_material", true),
		exportPrivate: values.Bool("store_private_key_material", false),
	}
	if algorithm := resource.Text("algorithm"); algorithm != "" && !strings.EqualFold(algorithm, "RSA") {
		resource.Rejectf("algorithm", "must be RSA")
	}
	if !resource.Bool("openssh_format", true) {
		resource.Rejectf("openssh_format", "must be true")
	}
	for _, name := range []string{"comment", "passphrase", "unvalidated"} {
		if resource.Has(name) {
			resource.Cautionf(name, "has no effect")
		}
	}
	switch {
	case c.reuse && !c.useStore:
		values.Rejectf("use_secrets_if_exist", "needs use_secret_store to be true")
	case !c.useStore && !c.exportPrivate && c.privatePath == "" && plugin.Known(values.Values):
		values.Rejectf("use_secret_store", "is false, so the private key would be lost; set resource_config.private_key_path, or the input store_private_key_material")
	case c.privatePath != "" && c.privatePath == c.publicPath:
		resource.Rejectf("public_key_path", "must differ from private_key_path")
	}
	return c
}

func review(_ context.Context, subject *plugin.Subject, proposal *plugin.Proposal, offline bool) {
	for _, operation := range subject.Operations {
		if operation.Task != createTask {
			continue
		}
		values := input.New(valuesOf(subject, operation))
		c := readConfig(subject, values)
		if c.useStore {
			proposal.Provides = append(proposal.Provides, c.name+"_private", c.name+"_public")
		}
		acting := proposal.Action != plugin.ActionNone
		if acting && !offline && isForeign(c.privatePath, subject.Node.Memo) {
			values.Section("resource_config").Rejectf("private_key_path", "is refused: %v", errExists(c.privatePath))
		}
		if proposal.Action == plugin.ActionUpdate && slices.Contains(proposal.Operations, operation.Key()) && keepsPair(c, subject.Node.Memo) && values.Known("resource_config") {
			// The pair stays, so whatever holds its halves need not change.
			for name, wanted := range map[string]bool{"public_key_export": c.exportPublic, "private_key_export": c.exportPrivate} {
				if wanted && subject.Node.Attributes[name] != nil {
					delete(proposal.Attributes, name)
				}
			}
		}
		values.ReportTo(proposal)
	}
}

func keepsPair(c config, memo plugin.Values) bool {
	return memo[memoKey] != nil && int(input.New(memo).Between(memoBits, 0, 0, 1<<20)) == c.bits
}

func create(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	values := input.New(valuesOf(&call.Subject, call.Operation))
	c := readConfig(&call.Subject, values)
	if err := values.Err(); err != nil {
		return plugin.Result{}, err
	}
	memo := call.Node.Memo
	private, public, borrowed, err := findPair(ctx, c, memo, host)
	if err != nil {
		return plugin.Result{}, err
	}
	if isForeign(c.privatePath, memo) {
		return plugin.Result{}, errExists(c.privatePath)
	}
	if isForeign(c.publicPath, memo) {
		host.Log(plugin.LevelWarning, c.publicPath+" already exists, so the public key is not written there")
		c.publicPath = ""
	}

	changes := plugin.Changes{
		Memo:         plugin.Values{memoKey: private, memoBits: c.bits, memoSecrets: nil},
		NamedSecrets: dropSecrets(memo),
		Secrets:      []string{private},
		Public:       []string{public},
	}
	if borrowed {
		changes.Memo[memoKey] = nil
	} else if c.useStore {
		changes.Memo[memoSecrets] = c.name
		changes.NamedSecrets[c.name+"_private"], changes.NamedSecrets[c.name+"_public"] = private, public
	}
	wanted := []keyFile{{c.privatePath, private, 0o600}, {c.publicPath, public + "\n", 0o644}}
	if err := removeFiles(memo); err != nil {
		return plugin.Result{}, err
	}
	changes.Memo[memoFiles] = digests(wanted)
	if err := host.Checkpoint(ctx, changes); err != nil {
		return plugin.Result{}, err
	}
	for _, file := range wanted {
		if err := file.write(); err != nil {
			return plugin.Result{}, err
		}
	}
	return plugin.Result{Changes: plugin.Changes{Secrets: changes.Secrets, Public: changes.Public, Attributes: plugin.Values{
		"public_key_export":  when(c.exportPublic, public),
		"private_key_export": when(c.exportPrivate, private),
		"public_key_path":    when(c.publicPath != "", c.publicPath),
		"private_key_path":   when(c.privatePath != "", c.privatePath),
		"secret_key_name":    when(c.useStore, c.name),
		"secrets_key_owner":  when(c.useStore, !borrowed),
	}}}, nil
}

func when(condition bool, value any) any {
	if condition {
		return value
	}
	return nil
}

// findPair returns the pair in the secrets that someone else set, else the one
// from an earlier run, else a new one.
func findPair(ctx context.Context, c config, memo plugin.Values, host plugin.Host) (private, public string, borrowed bool, err error) {
	if c.useStore && memo[memoSecrets] != c.name {
		private, hasPrivate, errPrivate := host.Secret(ctx, c.name+"_private")
		public, hasPublic, errPublic := host.Secret(ctx, c.name+"_public")
		switch err := errors.Join(errPrivate, errPublic); {
		case err != nil:
			return "", "", false, err
		case (hasPrivate || hasPublic) && !c.reuse:
			return "", "", false, fmt.Errorf("the secret %[1]s_private or %[1]s_public is already set; choose another key_name, or set use_secrets_if_exist", c.name)
		case hasPrivate != hasPublic:
			return "", "", false, fmt.Errorf("only one of the secrets %[1]s_private and %[1]s_public is set; give both or neither", c.name)
		case hasPrivate:
			return strings.TrimSpace(private) + "\n", strings.TrimSpace(public), true, nil
		}
	}
	if private, _ = memo[memoKey].(string); !keepsPair(c, memo) {
		key, err := rsa.GenerateKey(rand.Reader, c.bits)
		if err != nil {
			return "", "", false, fmt.Errorf("generate a key: %w", err)
		}
		private = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	}
	signer, err := ssh.ParsePrivateKey([]byte(private))
	if err != nil {
		return "", "", false, errors.New("the key in the state cannot be read; is the state's own key missing?")
	}
	return private, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))), false, nil
}

// dropSecrets returns the edits that remove the secrets which the instance set.
func dropSecrets(memo plugin.Values) plugin.Values {
	if name, owned := memo[memoSecrets].(string); owned {
		return plugin.Values{name + "_private": nil, name + "_public": nil}
	}
	return plugin.Values{}
}

func remove(_ context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	if memo := call.Node.Memo; secret.IsSealed(plain.JSON([]any{memo[memoFiles], slices.Collect(maps.Keys(memo))})) {
		host.Log(plugin.LevelWarning, "without the state's key its key files may not be found; delete any that remain by hand")
	}
	if err := removeFiles(call.Node.Memo); err != nil {
		return plugin.Result{}, err
	}
	return plugin.Result{Changes: plugin.Changes{
		NamedSecrets: dropSecrets(call.Node.Memo),
		Memo:         plain.Removal(call.Node.Memo),
		Attributes:   plain.Removal(call.Node.Attributes),
	}}, nil
}
