// Package remote reaches hosts over SSH: it reads their settings, waits for
// them, pins their keys and runs commands there.
package remote

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// What a target has unless its settings say otherwise.
const (
	DefaultPort    = 22
	DefaultTimeout = 10 * time.Second
)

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

// AgentTarget reads a Compute node's agent_config. The keys of its maps extra and
// fabric_env count as its own, as the type has no other place for a bastion.
func AgentTarget(node *plugin.Node) (Target, error) {
	properties := input.New(node.Properties)
	config := properties.Section("agent_config")
	var target Target
	target.Host, _ = Address(node).(string)
	target = ReadTarget(ReadTarget(target, properties.Section("cloudify_agent")), config)
	target = ReadTarget(ReadTarget(target, config.Section("fabric_env")), config.Section("extra"))
	return target, properties.Err()
}

// ReadTarget lays settings such as fabric_env over a target.
func ReadTarget(target Target, settings input.Reader) Target {
	more := settings.Section("connect_kwargs")
	target.User = cmp.Or(settings.Text("user"), target.User)
	target.Port = int(settings.Between("port", int64(cmp.Or(target.Port, DefaultPort)), 1, 65535))
	target.setAddress(cmp.Or(settings.Text("host"), settings.Text("host_string")))
	target.Timeout = cmp.Or(time.Duration(int(settings.Between("connect_timeout", 0, 1, 3600)))*time.Second, target.Timeout, DefaultTimeout)
	keys := slices.Concat(more.Strings("pkey"), settings.Strings("key"), more.Strings("key_filename"), settings.Strings("key_filename"))
	password := cmp.Or(more.Text("password"), settings.Text("password"))
	if len(keys) > 0 || password != "" {
		target.Keys, target.Password = keys, password
	}
	target.Passphrase = cmp.Or(more.Text("passphrase"), settings.Text("passphrase"), target.Passphrase)
	target.SudoPassword = cmp.Or(settings.Text("sudo_password"), target.SudoPassword)
	target.Unchecked = settings.Bool("disable_known_hosts", !settings.Bool("host_key_checking", !target.Unchecked))
	if settings.Has("proxy_command") {
		target.ProxyCommand, target.Gateway = plain.Words(settings, "proxy_command"), nil
	}
	if settings.Has("gateway") {
		gateway := target
		gateway.Host, gateway.Port, gateway.Gateway = "", DefaultPort, nil
		if address, isText := settings.Values["gateway"].(string); isText {
			gateway.setAddress(address)
		} else {
			gateway = ReadTarget(gateway, settings.Section("gateway"))
		}
		if gateway.Host == "" && settings.Known("gateway") {
			settings.Rejectf("gateway", "needs a host")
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

// Login names the target as USER@HOST:PORT.
func (t *Target) Login() string { return t.User + "@" + t.address() }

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
