package compute

import "cmp"

// withClassicVPN lets a tunnel start at a target gateway instead, and name its peer by address.
func withClassicVPN(tunnel *kind) *kind {
	required, prepare := tunnel.required, tunnel.prepare
	tunnel.required = nil
	tunnel.prepare = func(p *pendingResource) error {
		b := p.body
		if !b.Has("targetVpnGateway") {
			if err := b.Require(required...); err != nil {
				return err
			}
			return prepare(p)
		}
		err := cmp.Or(b.Require("peerIp", "sharedSecret"), b.Within("ikeVersion", 1, 2),
			b.Check(!b.Has("vpnGateway"), "vpnGateway", "It cannot be given together with targetVpnGateway."))
		b.Merge(object{"sharedSecret": "*************", "sharedSecretHash": fingerprint(b["id"]), "vpnGatewayInterface": nil})
		return err
	}
	return tunnel
}
