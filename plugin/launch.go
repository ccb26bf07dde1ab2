package plugin

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

// LaunchOptions adjust how a plugin is started. The zero value is fine.
type LaunchOptions struct {
	Args []string
	// Env is the plugin's whole environment; nil gives it this process's.
	Env []string
	// Stderr gets what the plugin prints; nil discards it.
	Stderr io.Writer
	// SHA256, if set, must be the checksum of the executable.
	SHA256 []byte
	// FixedValues promises that no map in a subject is changed once it has been passed to
	// the client, which then encodes a peer once for all the subjects that it is linked to.
	FixedValues bool
}

// Client is a plugin running in a process of its own.
type Client struct {
	service pluginpb.PluginClient
	stop    func()
	peers   *peerCache
}

// Launch starts the executable at path and connects to it over mutual TLS. The
// context bounds only the start. The process lasts until Close, or until this
// one dies.
func Launch(ctx context.Context, path string, options LaunchOptions) (*Client, error) {
	tlsConfig, certificate, err := hostTLS()
	if err != nil {
		return nil, fmt.Errorf("start plugin %s: %w", path, err)
	}
	command := exec.Command(path, options.Args...)
	command.SysProcAttr = processAttributes()
	if command.Env = options.Env; command.Env == nil {
		command.Env = os.Environ()
	}
	command.Env = append(slices.Clip(command.Env), certificate)
	config := &goplugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: pluginSets(nil),
		Cmd:              command,
		SkipHostEnv:      true,
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		TLSConfig:        tlsConfig,
		Logger:           hclog.NewNullLogger(),
		Stderr:           options.Stderr,
		SyncStdout:       options.Stderr,
		SyncStderr:       options.Stderr,
		GRPCDialOptions:  []grpc.DialOption{grpc.WithStaticStreamWindowSize(flowWindow), grpc.WithStaticConnWindowSize(flowWindow), paceWideCalls()},
	}
	if options.SHA256 != nil {
		config.SecureConfig = &goplugin.SecureConfig{Checksum: options.SHA256, Hash: sha256.New()}
	}

	process := goplugin.NewClient(config)
	client := &Client{}
	if options.FixedValues {
		client.peers = &peerCache{}
	}
	started, closing, closed := make(chan error, 1), make(chan struct{}), make(chan struct{})
	client.stop = sync.OnceFunc(func() { close(closing); <-closed })
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so
		// that thread is held for as long as the plugin runs.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(closed)
		started <- client.connect(process)
		<-closing
		process.Kill()
		if command.Process != nil {
			killGroup(command.Process.Pid)
		}
	}()
	select {
	case err := <-started:
		if err != nil {
			client.stop()
			return nil, fmt.Errorf("start plugin %s: %w", path, err)
		}
		return client, nil
	case <-ctx.Done():
		go client.stop()
		return nil, context.Cause(ctx)
	}
}

func (c *Client) connect(process *goplugin.Client) error {
	protocol, err := process.Client()
	if err != nil {
		return err
	}
	service, err := protocol.Dispense(serviceName)
	if err != nil {
		return err
	}
	c.service = service.(pluginpb.PluginClient) // binding.GRPCClient made it
	return nil
}

// Close ends the plugin and its children, cancelling any call that still runs.
func (c *Client) Close() error {
	c.stop()
	return nil
}
