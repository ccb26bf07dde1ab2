package plugin

import (
	"context"
	"math"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

const (
	serviceName = "plugin"
	// cleanupTime is how long cancelled operations get to remove their files
	// and end their children, once the host has died.
	cleanupTime = 500 * time.Millisecond
	// flowWindow is fixed because gRPC's own estimate costs a ping for each burst.
	flowWindow = 8 << 20
)

var handshake = goplugin.HandshakeConfig{MagicCookieKey: "PROVISION_PLUGIN", MagicCookieValue: "driven-by-an-engine"}

// Serve runs p for the engine that launched this process, and returns when the
// engine is done with it. If the engine dies, so do the process and its children.
//
// If p has a method LeavesPeersUnchanged(), its calls may share the maps of their links' peers.
func Serve(p Plugin) {
	service := &server{plugin: p}
	if _, shares := p.(interface{ LeavesPeersUnchanged() }); shares {
		service.peers = &peerCache{}
	}
	var transport atomic.Pointer[grpc.Server]
	go func() {
		awaitOrphaning()
		done := make(chan struct{})
		go func() {
			if running := transport.Load(); running != nil {
				running.Stop()
			}
			service.drain()
			close(done)
		}()
		select {
		case <-done:
		case <-time.After(cleanupTime):
		}
		exitWithChildren()
	}()
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: pluginSets(service),
		TLSProvider:      pluginTLS,
		Logger:           hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			transport.Store(grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32),
				grpc.StaticStreamWindowSize(flowWindow), grpc.StaticConnWindowSize(flowWindow))...))
			return transport.Load()
		},
	})
	service.drain()
	if orphaned.Load() {
		exitWithChildren()
	}
}

var orphaned atomic.Bool

// awaitOrphaning returns when the host has gone, or this process is told to end.
func awaitOrphaning() {
	ctx, gone := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	go func() {
		awaitParentExit(os.Getppid())
		gone()
	}()
	<-ctx.Done()
	orphaned.Store(true)
}

func pluginSets(service *server) map[int]goplugin.PluginSet {
	return map[int]goplugin.PluginSet{ProtocolVersion: {serviceName: &binding{service: service}}}
}

// binding joins the service to go-plugin, on either side.
type binding struct {
	goplugin.NetRPCUnsupportedPlugin
	service *server
}

func (b *binding) GRPCServer(_ *goplugin.GRPCBroker, s *grpc.Server) error {
	pluginpb.RegisterPluginServer(s, b.service)
	return nil
}

func (*binding) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pluginpb.NewPluginClient(conn), nil
}
