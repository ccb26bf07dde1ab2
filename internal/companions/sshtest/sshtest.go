// Package sshtest runs a real OpenSSH server on loopback for tests.
package sshtest

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/crypto/ssh"
)

// sudo stands in for the real one, which would want a password or not exist. It
// notes each call and clears the environment, as that would.
const sudo = `#!/bin/sh
echo "$*" >>"$HOME/sudo.log"
while [ "${1#-}" != "$1" ]; do
  case $1 in -u|-p) shift ;; esac
  shift
done
exec env -i HOME="$HOME" PATH="$PATH" TMPDIR="$TMPDIR" SUDO_USER=tester "$@"
`

const settings = `HostKey %[1]s/host_key
AuthorizedKeysFile %[1]s/authorized_keys
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
PermitOpen 127.0.0.1:*
Subsystem sftp internal-sftp
SetEnv HOME=%[1]s/home TMPDIR=%[1]s/tmp PATH=%[1]s/bin:/usr/bin:/bin ON_HOST=yes
`

// Server hands each connection to an sshd of its own, so that a test can refuse
// connections or change the host key at a moment of its choosing.
type Server struct {
	// Dir holds authorized_keys, and the folders home and tmp of every session.
	Dir string
	// User logs in with the private key in the file KeyPath.
	User, KeyPath string
	Port          int

	program  string
	ctx      context.Context
	cancel   func()
	listener net.Listener
	running  sync.WaitGroup
	drop     atomic.Int64
}

// Program returns the path of sshd, or says why it cannot be used.
func Program() (string, error) {
	for _, name := range []string{"sshd", "/usr/sbin/sshd"} {
		if path, err := exec.LookPath(name); err == nil {
			if os.Geteuid() == 0 { // as root it insists on this, which its service would have made
				err = os.MkdirAll("/run/sshd", 0o755)
			}
			return path, err
		}
	}
	return "", errors.New("there is no sshd; install openssh-server")
}

// Start starts a server that keeps its files in dir, an absolute path.
func Start(dir string) (*Server, error) {
	program, errProgram := Program()
	me, errUser := user.Current()
	if err := errors.Join(errProgram, errUser); err != nil {
		return nil, err
	}
	s := &Server{Dir: dir, User: me.Username, KeyPath: filepath.Join(dir, "user_key"), program: program}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	for _, name := range []string{"home", "tmp", "bin"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			return nil, err
		}
	}
	public, err := writeKey(s.KeyPath)
	err = errors.Join(err, s.NewHostKey(),
		os.WriteFile(filepath.Join(dir, "authorized_keys"), public, 0o600),
		os.WriteFile(filepath.Join(dir, "bin", "sudo"), []byte(sudo), 0o700),
		os.WriteFile(filepath.Join(dir, "sshd_config"), fmt.Appendf(nil, settings, dir), 0o600))
	if err != nil {
		return nil, err
	}
	return s, s.Listen()
}

func writeKey(path string) (authorized []byte, err error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, errBlock := ssh.MarshalPrivateKey(private, "")
	signer, errSigner := ssh.NewSignerFromKey(private)
	if err := errors.Join(errBlock, errSigner); err != nil {
		return nil, err
	}
	return ssh.MarshalAuthorizedKey(signer.PublicKey()), os.WriteFile(path, pem.EncodeToMemory(block), 0o600)
}

// NewHostKey makes the server look like another machine.
func (s *Server) NewHostKey() error {
	_, err := writeKey(filepath.Join(s.Dir, "host_key"))
	return err
}

// Drop hangs up on the next connections, as a booting machine does.
func (s *Server) Drop(count int) { s.drop.Store(int64(count)) }

// Refuse closes the port until Listen is called.
func (s *Server) Refuse() error { return s.listener.Close() }

// Listen opens the port.
func (s *Server) Listen() error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: s.Port})
	if err != nil {
		return err
	}
	s.listener, s.Port = listener, listener.Addr().(*net.TCPAddr).Port
	s.running.Go(func() {
		for conn, err := listener.AcceptTCP(); err == nil; conn, err = listener.AcceptTCP() {
			s.running.Go(func() { s.serve(conn) })
		}
	})
	return nil
}

func (s *Server) serve(conn *net.TCPConn) {
	socket, err := conn.File()
	_ = conn.Close()
	if err != nil {
		return
	}
	cmd := exec.CommandContext(s.ctx, s.program, "-i", "-f", filepath.Join(s.Dir, "sshd_config"), "-E", filepath.Join(s.Dir, "log"))
	cmd.Stdin, cmd.Stdout = socket, socket
	started := s.drop.Add(-1) < 0 && cmd.Start() == nil
	_ = socket.Close()
	if started {
		_ = cmd.Wait() // the client sees any failure
	}
}

// Close stops the server and its sessions.
func (s *Server) Close() {
	_ = s.listener.Close()
	s.cancel()
	s.running.Wait()
}
