package keypair

import (
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func proposeKeyPair(s *lifecycle.Spec, goal plugin.Goal) plugin.Proposal {
	note, proposal := s.Note(), plugin.Proposal{}
	wanted := object{privateKeyAttribute: fields.Unknown, publicKeyAttribute: fields.Unknown}
	switch {
	case note == nil:
		proposal.Action = plugin.ActionCreate
	case note["external"] != s.External():
		proposal.Action, proposal.Reason = plugin.ActionReplace, "use_external_resource has changed, so it is another key"
	case goal == plugin.GoalReplace:
		proposal.Action = plugin.ActionReplace
	default:
		wanted = object{}
	}
	if s.External() {
		wanted = existingKey(s)
	} else {
		s.Require("user")
		file := keyFilePath(s)
		wanted["user"], wanted["private_key_path"] = s.Text("user"), file
		if file != "" && fields.Known(file) {
			proposal.Claim = "file:" + file
			if found := keyFile(file, note); found.IsForeign() && !s.Offline() {
				proposal.Clash = keyFileClash(file).Error()
			} else if !found.Exists() && note != nil && note["path"] == file && proposal.Action == plugin.ActionNone {
				proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: "private key file", New: file, Drift: true})
			}
		}
	}
	for _, name := range []string{"user", "private_key_path", publicKeyAttribute} {
		if old := s.Node.Attributes[name]; proposal.Action == plugin.ActionNone && wanted[name] != nil && wanted[name] != old {
			proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: name, Old: old, New: fields.ToContract(wanted[name])})
		}
	}
	if len(proposal.Fields) > 0 {
		proposal.Action = plugin.ActionUpdate
	}
	if proposal.Action != plugin.ActionNone {
		proposal.Attributes = fields.ToContract(wanted).(object)
	}
	return proposal
}
