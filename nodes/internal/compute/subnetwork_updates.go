package compute

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// judgeRange lets a range widen in place. One that was widened by hand cannot be narrowed again.
func judgeRange(change fields.Change, _, _ object) lifecycle.Verdict {
	old, _ := gce.CIDR(fields.Text(change.Old))
	wanted, known := gce.CIDR(fields.Text(change.New))
	return lifecycle.Verdict{Replace: !known || wanted.Bits() > old.Bits() || !wanted.Contains(old.Addr())}
}

// dropSecondaryRanges removes ranges ahead of an addition, since GCP takes only one of the two in a call.
func dropSecondaryRanges(e lifecycle.Edit) []gcp.Request {
	present, wanted := fields.List(e.Live["secondaryIpRanges"]), fields.List(e.Next["secondaryIpRanges"])
	kept := slices.DeleteFunc(slices.Clone(present), func(have any) bool {
		return !slices.ContainsFunc(wanted, func(want any) bool { return gce.Rules.Satisfies(have, want) })
	})
	if len(kept) == len(present) || len(kept) == len(wanted) {
		return nil
	}
	e.Next = fields.Merge(e.Live, object{"secondaryIpRanges": kept})
	return gce.Patch(e)
}

// patchFlowLogs says outright that they are off, since a null would leave them on.
func patchFlowLogs(e lifecycle.Edit) []gcp.Request {
	request := gce.Patch(e)[0]
	if slices.Contains(e.Changed(), "logConfig") && fields.Get(e.Next, "logConfig.enable") != true {
		request.Body["logConfig"] = object{"enable": false}
	}
	return one(request)
}

// judgeStack lets IPv6 be added. An access type is set only once, and only an external range can be given back.
func judgeStack(change fields.Change, live, _ object) lifecycle.Verdict {
	switch change.Path.String() {
	case "ipv6AccessType":
		return lifecycle.Verdict{Ignore: change.New == nil, Replace: live["ipv6AccessType"] != nil}
	case "stackType":
		return lifecycle.Verdict{Replace: change.Old == "IPV6_ONLY" || change.New == "IPV6_ONLY" || live["ipv6AccessType"] == "INTERNAL"}
	}
	return lifecycle.Verdict{}
}

func patchStack(e lifecycle.Edit) []gcp.Request {
	e.Next = fields.Merge(object{"stackType": "IPV4_ONLY"}, e.Next)
	return gce.Patch(e)
}

// judgePurpose allows the two migrations that Google documents.
func judgePurpose(change fields.Change, _, _ object) lifecycle.Verdict {
	return lifecycle.Verdict{Replace: change.Old != "INTERNAL_HTTPS_LOAD_BALANCER" && change.Old != "PEER_MIGRATION"}
}
