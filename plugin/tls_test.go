//go:build unix

package plugin

import (
	"crypto/tls"
	"os"
	"os/exec"
	"testing"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
)

// The test binary is also a plugin that leaves its certificate to go-plugin, as those built with earlier releases do.
func init() {
	if os.Args[len(os.Args)-1] == "auto-mtls" {
		goplugin.Serve(&goplugin.ServeConfig{
			HandshakeConfig: handshake, Logger: hclog.NewNullLogger(), GRPCServer: goplugin.DefaultGRPCServer,
			VersionedPlugins: pluginSets(&server{plugin: &Simple{Description: Description{Name: "earlier"}}}),
		})
		os.Exit(0)
	}
}

func TestLaunchReachesAPluginWithAutoMTLS(t *testing.T) {
	client, err := Launch(t.Context(), os.Args[0], LaunchOptions{Args: []string{"auto-mtls"}})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if described, err := client.Describe(t.Context()); err != nil || described.Name != "earlier" {
		t.Errorf("got %q, %v", described.Name, err)
	}
}

func TestServeAnswersAHostWithAutoMTLSAndNoOtherCertificate(t *testing.T) {
	config := &goplugin.ClientConfig{
		HandshakeConfig: handshake, VersionedPlugins: pluginSets(nil), Cmd: exec.Command(os.Args[0], "plugin"),
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC}, AutoMTLS: true, Logger: hclog.NewNullLogger(),
	}
	config.Cmd.SysProcAttr = processAttributes()
	process := goplugin.NewClient(config)
	defer process.Kill()
	var client Client
	if err := client.connect(process); err != nil {
		t.Fatal(err)
	}
	if described, err := client.Describe(t.Context()); err != nil || described.Name != "test" {
		t.Fatalf("got %q, %v", described.Name, err)
	}

	other, err := newTLSConfig()
	if err != nil {
		t.Fatal(err)
	}
	other.RootCAs, other.NextProtos = config.TLSConfig.RootCAs, []string{"h2"}
	address := process.ReattachConfig().Addr
	conn, err := tls.Dial(address.Network(), address.String(), other)
	if err == nil {
		defer conn.Close()
		_, err = conn.Read(make([]byte, 1)) // TLS 1.3 tells a client only now
	}
	if err == nil {
		t.Error("the plugin answered a certificate that is not its host's")
	}
}
