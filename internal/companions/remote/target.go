// Package remote reaches hosts over SSH: it reads their settings, waits for
// them, pins their keys and runs commands there.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/input"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ComputeType is the base type of the nodes that are machines.
const ComputeType = "cloudify.nodes.Compute"

// Target says how to reach and log in to a host.
type Target struct {
	Host, User string
	Port       int
	// Keys are private keys, each as its text or the path of its file.
	Keys                 []string
	Passphrase, Password string
	SudoPassword         string
	Timeout              time.Duration
	// Gateway is a bastion to go through.
	Gateway *Target
	// ProxyCommand is a program whose input and output lead to the host.
	ProxyCommand []string
	// Unchecked turns the pinning of the host's key off.
	Unchecked bool
}

// Address returns the address of a Compute node: its runtime property ip, else
// its property. It is [plugin.Unknown] while that may yet change.
func Address(node *plugin.Node) any {
	if ip := node.Attributes["ip"]; !input.Empty(ip) {
		return ip
	}
	if ip := node.Properties["ip"]; !input.Empty(ip) {
		return ip
	}
	return node.Attribute("ip")
}

// HostOf returns the Compute instance that an operation concerns, or nil.
func HostOf(subject *plugin.Subject, operation plugin.Operation) *plugin.Node {
	switch {
	case operation.OnTarget && subject.Link != nil && subject.Link.Peer.Is(ComputeType):
		return &subject.Link.Peer
	case operation.OnTarget && operation.OnHost:
		return subject.Host
	case subject.Node.Is(ComputeType):
		return &subject.Node
	}
	return subject.Host
}

// AgentTarget reads a Compute node's agent_config. The keys of its maps extra and
// fabric_env count as its own, as the type has no other place for a bastion.
func AgentTarget(node *plugin.Node) (Target, error) {
	properties := input.New(node.Properties)
	config := properties.Map("agent_config")
	target := Target{Port: 22, Timeout: 10 * time.Second}
	target.Host, _ = Address(node).(string)
	target = ReadTarget(ReadTarget(target, properties.Map("cloudify_agent")), config)
	target = ReadTarget(ReadTarget(target, config.Map("fabric_env")), config.Map("extra"))
	return target, properties.Err()
}

// ReadTarget lays settings such as fabric_env over a target.
func ReadTarget(target Target, settings input.Reader) Target {
	more := settings.Map("connect_kwargs")
	target.User = cmp.Or(settings.String("user"), target.User)
	target.Port = settings.Int("port", cmp.Or(target.Port, 22), 1, 65535)
	target.setAddress(cmp.Or(settings.String("host"), settings.String("host_string")))
	if seconds := settings.Int("connect_timeout", 0, 1, 3600); seconds > 0 || target.Timeout == 0 {
		target.Timeout = time.Duration(cmp.Or(seconds, 10)) * time.Second
	}
	keys := slices.Concat(more.Strings("pkey"), settings.Strings("key"), more.Strings("key_filename"), settings.Strings("key_filename"))
	password := cmp.Or(more.String("password"), settings.String("password"))
	if len(keys) > 0 || password != "" {
		target.Keys, target.Password = keys, password
	}
	target.Passphrase = cmp.Or(more.String("passphrase"), settings.String("passphrase"), target.Passphrase)
	target.SudoPassword = cmp.Or(settings.String("sudo_password"), target.SudoPassword)
	target.Unchecked = settings.Bool("disable_known_hosts", !settings.Bool("host_key_checking", !target.Unchecked))
	if settings.Has("proxy_command") {
		target.ProxyCommand, target.Gateway = settings.Words("proxy_command"), nil
	}
	if settings.Has("gateway") {
		gateway := target
		gateway.Host, gateway.Port, gateway.Gateway = "", 22, nil
		if address, isText := settings.Values["gateway"].(string); isText {
			gateway.setAddress(address)
		} else {
			gateway = ReadTarget(gateway, settings.Map("gateway"))
		}
		if gateway.Host == "" && settings.Known("gateway") {
			settings.Errorf("gateway", "needs a host")
		}
		target.Gateway, target.ProxyCommand = &gateway, nil
	}
	return target
}

// setAddress takes [USER@]HOST[:PORT].
func (t *Target) setAddress(address string) {
	if at := strings.LastIndex(address, "@"); at >= 0 {
		t.User, address = address[:at], address[at+1:]
	}
	if host, port, err := net.SplitHostPort(address); err == nil {
		if number, err := strconv.Atoi(port); err == nil {
			address, t.Port = host, number
		}
	}
	t.Host = cmp.Or(address, t.Host)
}

func (t *Target) address() string { return net.JoinHostPort(t.Host, strconv.Itoa(t.Port)) }

// Secrets are the target's passwords, which may stand in a blueprint as plain text.
func (t *Target) Secrets() []string {
	secrets := slices.DeleteFunc([]string{t.Password, t.Passphrase, t.SudoPassword}, func(s string) bool { return s == "" })
	if t.Gateway != nil {
		secrets = append(secrets, t.Gateway.Secrets()...)
	}
	return secrets
}

// SkipReason says why a rehearsal must leave the target alone, or is empty.
func (t *Target) SkipReason(env plugin.Environment) string {
	for hop := t; hop != nil && env.Rehearsal; hop = hop.Gateway {
		if !IsLoopback(hop.Host) {
			return NotLoopback(hop.Host)
		}
	}
	return ""
}

// NotLoopback is the reason for skipping an operation on host in a rehearsal.
func NotLoopback(host string) string {
	return cmp.Or(host, "the host") + " is not a loopback address"
}

// IsLoopback reports whether host plainly is this machine. It asks no resolver.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// KeyText returns the private key that value is, in the form that OpenSSH
// reads. It returns false if value is not a key, and so should be a path.
func KeyText(value string) (string, bool) {
	if !strings.Contains(value, "PRIVATE KEY") {
		return "", false
	}
	return strings.TrimSpace(strings.NewReplacer(`\n`, "\n", "\r", "").Replace(value)) + "\n", true
}

// KeyPath finds the file of a private key.
func KeyPath(env plugin.Environment, value string) (string, error) {
	if path := files.Resolve(env, value); files.Exists(path) {
		return path, nil
	}
	if len(value) > 200 || strings.Contains(value, "\n") {
		return "", errors.New("the private key is neither a whole PEM text nor the path of a file")
	}
	return "", fmt.Errorf("there is no key file %s; give the path of a private key, or the key itself", value)
}

// CheckKey says what is wrong with the text of a private key. One that needs a
// passphrase is in order.
func CheckKey(text string) error {
	var locked *ssh.PassphraseMissingError
	if _, err := ssh.ParsePrivateKey([]byte(text)); err != nil && !errors.As(err, &locked) {
		return errDamagedKey
	}
	return nil
}

var errDamagedKey = errors.New("the private key is damaged or cut short; give all of it, from its BEGIN line to its END line")

func (t *Target) signer(env plugin.Environment, key string) (ssh.Signer, error) {
	text, isText := KeyText(key)
	if !isText {
		path, err := KeyPath(env, key)
		if err != nil {
			return nil, err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text = string(content)
	}
	if err := CheckKey(text); err != nil {
		return nil, err
	}
	if signer, err := ssh.ParsePrivateKey([]byte(text)); err == nil {
		return signer, nil
	}
	signer, err := ssh.ParsePrivateKeyWithPassphrase([]byte(text), []byte(cmp.Or(t.Passphrase, t.Password)))
	if err != nil {
		return nil, errors.New("the private key is encrypted, and the passphrase is missing or wrong")
	}
	return signer, nil
}

// Machines returns the Compute instances that a subject can see.
func Machines(subject *plugin.Subject) []*plugin.Node {
	nodes := []*plugin.Node{&subject.Node, subject.Host}
	if subject.Link != nil {
		nodes = append(nodes, &subject.Link.Peer)
	}
	for i := range subject.Links {
		nodes = append(nodes, &subject.Links[i].Peer)
	}
	byID := map[string]*plugin.Node{}
	for _, node := range nodes {
		if node != nil && node.Is(ComputeType) {
			byID[node.ID] = node
		}
	}
	return slices.Collect(maps.Values(byID))
}

// Login names the target as USER@HOST:PORT.
func (t *Target) Login() string { return t.User + "@" + t.address() }

// Builds returns the cloud's id of each machine around a node, by instance. As
// part of a fingerprint it configures a rebuilt VM again, even at the same address.
func Builds(subject *plugin.Subject) plugin.Values {
	ids := plugin.Values{}
	for _, node := range Machines(subject) {
		// A node's own operations and its relationships start over with the VM anyway.
		if id := node.Attribute("id"); id != nil && node.ID != subject.Node.ID && subject.Link == nil {
			ids[node.ID] = id
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return plugin.Values{"machines": ids}
}
