package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// dialer holds what the hops of one connection share.
type dialer struct {
	env    plugin.Environment
	pins   Pins
	waiter *Waiter
}

// finalError is a failure to connect that waiting cannot fix.
type finalError struct{ error }

// connect logs in to a target, waiting for it as need be. The connection lasts
// until ctx ends.
func (d *dialer) connect(ctx context.Context, target *Target) (*ssh.Client, error) {
	if target.Host == "" || target.User == "" {
		return nil, errors.New("SSH needs a host and a user; set ip and agent_config.user on the Compute node, or host and user in fabric_env")
	}
	auth, err := d.credentials(ctx, target)
	if err != nil {
		return nil, err
	}
	var gateway *ssh.Client
	if target.Gateway != nil {
		if gateway, err = d.connect(ctx, target.Gateway); err != nil {
			return nil, fmt.Errorf("gateway: %w", err)
		}
	}
	for {
		client, err := d.attempt(ctx, target, gateway, auth)
		if final := (finalError{}); errors.As(err, &final) {
			return nil, final.error
		} else if err == nil {
			context.AfterFunc(ctx, func() { _ = client.Close() })
			go keepAlive(ctx, client)
			return client, nil
		}
		rejected := strings.Contains(err.Error(), "unable to authenticate") // the library has no type for it
		if err := d.waiter.Pause(ctx, target.Login(), err, rejected); err != nil {
			return nil, err
		}
	}
}

func (d *dialer) credentials(ctx context.Context, target *Target) ([]ssh.AuthMethod, error) {
	var signers []ssh.Signer
	for _, key := range target.Keys {
		signer, err := target.signer(d.env, key)
		if err != nil {
			return nil, err
		}
		signers = append(signers, signer)
	}
	if target.Password != "" {
		return []ssh.AuthMethod{ssh.PublicKeys(signers...), ssh.Password(target.Password)}, nil
	}
	if len(signers) > 0 {
		return []ssh.AuthMethod{ssh.PublicKeys(signers...)}, nil
	}
	socket, err := new(net.Dialer).DialContext(ctx, "unix", os.Getenv("SSH_AUTH_SOCK"))
	if err != nil {
		return nil, fmt.Errorf("there is no key or password for %s, and no SSH agent; set key in agent_config or fabric_env", target.Host)
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	return []ssh.AuthMethod{ssh.PublicKeysCallback(agent.NewClient(socket).Signers)}, nil
}

func (d *dialer) attempt(ctx context.Context, target *Target, gateway *ssh.Client, auth []ssh.AuthMethod) (*ssh.Client, error) {
	var pinned []ssh.PublicKey
	if !target.Unchecked {
		var err error
		if pinned, err = d.pins.keys(target.address()); err != nil {
			return nil, finalError{err}
		}
	}
	var shown ssh.PublicKey
	config := &ssh.ClientConfig{User: target.User, Auth: auth, HostKeyAlgorithms: algorithmsOf(pinned)}
	config.HostKeyCallback = func(_ string, _ net.Addr, key ssh.PublicKey) error {
		shown = key
		if len(pinned) > 0 && !slices.ContainsFunc(pinned, func(pin ssh.PublicKey) bool { return bytes.Equal(pin.Marshal(), key.Marshal()) }) {
			return finalError{d.pins.Mismatch(target.address())}
		}
		return nil
	}
	complaints := process.NewLines(nil)
	conn, err := openStream(ctx, target, gateway, complaints)
	if err != nil {
		return nil, err
	}
	// A tunnel such as IAP's takes a while to come up before the host says anything.
	handshake, cancel := context.WithTimeout(ctx, 3*target.Timeout)
	defer cancel()
	defer context.AfterFunc(handshake, func() { _ = conn.Close() })()
	session, channels, requests, err := ssh.NewClientConn(conn, target.address(), config)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, complaints.Tail())
	}
	// Pinning only after the login spares a VM that replaces its keys on first boot.
	if len(pinned) == 0 && !target.Unchecked {
		if err := d.pins.add(target.address(), shown); err != nil {
			return nil, finalError{errors.Join(err, session.Close())}
		}
	}
	return ssh.NewClient(session, channels, requests), nil
}

// algorithmsOf prefers the kinds of key that are pinned. The others follow, so
// that a host without them fails as a mismatch.
func algorithmsOf(pinned []ssh.PublicKey) []string {
	var names []string
	for _, key := range pinned {
		if key.Type() == ssh.KeyAlgoRSA {
			names = append(names, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		names = append(names, key.Type())
	}
	return append(names, ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
}

func openStream(ctx context.Context, target *Target, gateway *ssh.Client, complaints io.Writer) (net.Conn, error) {
	if len(target.ProxyCommand) > 0 {
		return startProxy(ctx, target, complaints)
	}
	ctx, cancel := context.WithTimeout(ctx, target.Timeout)
	defer cancel()
	if gateway != nil {
		return gateway.DialContext(ctx, "tcp", target.address())
	}
	return new(net.Dialer).DialContext(ctx, "tcp", target.address())
}

// startProxy runs the proxy command, with no shell, until the stream is closed.
func startProxy(ctx context.Context, target *Target, complaints io.Writer) (net.Conn, error) {
	tokens := strings.NewReplacer("%h", target.Host, "%p", strconv.Itoa(target.Port), "%r", target.User, "%%", "%")
	args := slices.Clone(target.ProxyCommand)
	for i, arg := range args {
		args[i] = tokens.Replace(arg)
	}
	ctx, cancel := context.WithCancel(ctx)
	ours, theirs := net.Pipe()
	cmd := process.Prepare(ctx, process.Command{Args: args, Stdout: theirs, Stderr: complaints})
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, finalError{fmt.Errorf("start proxy_command: %w", err)}
	}
	go func() {
		_, _ = io.Copy(stdin, theirs)
		cancel()
	}()
	go func() {
		_ = cmd.Wait() // the handshake or the session reports the broken stream
		_ = theirs.Close()
	}()
	return ours, nil
}

// keepAlive closes a connection whose host has stopped answering, which would
// otherwise hang its command for good.
func keepAlive(ctx context.Context, client *ssh.Client) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(30 * time.Second):
		}
		silence := time.AfterFunc(2*time.Minute, func() { _ = client.Close() })
		_, _, err := client.SendRequest("keepalive@openssh.com", true, nil)
		silence.Stop()
		if err != nil {
			return
		}
	}
}
