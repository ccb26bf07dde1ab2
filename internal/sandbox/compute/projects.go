package compute

import "github.com/gcp-provision/gcp-provision/internal/sandbox/core"

func defaultServiceAccount(project string) string {
	return core.ProjectNumber(project) + "-compute@developer.gserviceaccount.com"
}

// InitProject gives a new project the default network and its firewall rules.
func (s service) InitProject(project string) error {
	global := target{project: project, scope: "global"}
	network := object{"name": "default", "description": "Default network for the project", "autoCreateSubnetworks": true}
	if _, err := s.create(global.sibling("networks", ""), network, core.BySandbox); err != nil {
		return err
	}
	for _, rule := range []string{
		`{"name": "default-allow-icmp", "allowed": [{"IPProtocol": "icmp"}]}`,
		`{"name": "default-allow-rdp", "allowed": [{"IPProtocol": "tcp", "ports": ["3389"]}]}`,
		`{"name": "default-allow-ssh", "allowed": [{"IPProtocol": "tcp", "ports": ["22"]}]}`,
		`{"name": "default-allow-internal", "sourceRanges": ["10.128.0.0/9"], "allowed": [
			{"IPProtocol": "tcp", "ports": ["0-65535"]}, {"IPProtocol": "udp", "ports": ["0-65535"]}, {"IPProtocol": "icmp"}]}`,
	} {
		body := core.Decode([]byte(rule))
		body["priority"] = 65534
		if _, err := s.create(global.sibling("firewalls", ""), body, core.BySandbox); err != nil {
			return err
		}
	}
	return nil
}
