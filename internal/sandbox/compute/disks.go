package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// sourceRefs are what a disk or an image can be made from.
var sourceRefs = []ref{
	{field: "sourceDisk", to: "disks", weak: true},
	{field: "sourceImage", to: "images", weak: true},
	{field: "sourceSnapshot", to: "snapshots", weak: true},
}

// diskKind serves zonal and regional disks.
func diskKind() *kind {
	return &kind{
		name: "disk", labels: labelsOnInsert, creatingStatus: "CREATING",
		refs:     append([]ref{resourcePoliciesRef, {field: "storagePool", to: "storagePools"}}, sourceRefs...),
		defaults: object{"status": "READY", "physicalBlockSizeBytes": "4096", "satisfiesPzi": false},
		prepare:  prepareDisk,
		index: func(p *pendingResource) {
			p.use("DISKS_TOTAL_GB", p.body.Int("sizeGb")*max(1, len(p.body.List("replicaZones"))))
		},
		view: func(c *cloud, r *resource, body object) {
			if users := c.Paths(r.Path); len(users) > 0 {
				body["users"] = links(users)
			}
			if image := body.Str("sourceImage"); image != "" && !isImageProject(linked(image).project) && c.idOf(unlink(image)) != body["sourceImageId"] {
				delete(body, "sourceImage")
			}
		},
		actions: withResourcePolicies(map[string]action{"resize": resizeDisk, "update": updateDisk, "createSnapshot": createSnapshot}),
	}
}

func prepareDisk(p *pendingResource) (err error) {
	b := p.body
	if p.old == nil {
		if b["type"], err = p.localType("type", "diskTypes", cmp.Or(b.Str("type"), p.scope+"/diskTypes/pd-standard")); err != nil {
			return err
		}
		least := p.inherit()
		b.Fill(object{"sizeGb": strconv.Itoa(cmp.Or(least, 500))})
		err = cmp.Or(
			b.Check(b.Count("sourceDisk", "sourceImage", "sourceSnapshot") <= 1, "sourceImage", "A disk can have only one source."),
			b.Check(b.Int("sizeGb") >= least, "sizeGb", fmt.Sprintf("Requested disk size cannot be smaller than the image size (%d GB)", least)),
			p.prepareReplicas(),
		)
	}
	return cmp.Or(err, b.Within("sizeGb", 1, 65536), p.checkPerformance(), p.checkResourcePolicies())
}

func (p *pendingResource) prepareReplicas() error {
	b := p.body
	if p.zone() != "" {
		delete(b, "replicaZones") // The discovery document has them apply to regional disks only.
		return nil
	}
	b.Rewrite("replicaZones", p.zoneLink)
	zones := b.Strings("replicaZones")
	outside := func(zone string) bool { return !slices.Contains(zonesOf(p.region()), lastSegment(zone)) }
	return cmp.Or(
		b.Check(len(zones) == 2 && zones[0] != zones[1] && !slices.ContainsFunc(zones, outside), "replicaZones", "Exactly two zones of the disk's region must be given."),
		b.Check(lastSegment(b.Str("type")) != "pd-standard" || b.Int("sizeGb") >= 200, "sizeGb", "A regional pd-standard disk cannot be smaller than 200 GB."),
	)
}

func (t target) zoneLink(zone string) string {
	return link("projects/" + t.project + "/zones/" + lastSegment(zone))
}

// tunableTypes lists, for each setting, how the names of the disk types that have it begin.
var tunableTypes = map[string][]string{
	"provisionedIops":       {"pd-extreme", "hyperdisk-balanced", "hyperdisk-extreme"},
	"provisionedThroughput": {"hyperdisk-balanced", "hyperdisk-throughput", "hyperdisk-ml"},
	"accessMode":            {"hyperdisk"},
}

// checkPerformance follows the Terraform provider, which changes these settings in place only on a Hyperdisk.
func (p *pendingResource) checkPerformance() error {
	typ := lastSegment(p.body.Str("type"))
	for field, prefixes := range tunableTypes {
		switch value := p.body.Str(field); {
		case !p.changed(field) || value == "0" || value == "READ_WRITE_SINGLE":
		case !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(typ, prefix) }):
			return core.Invalid(field, value, "It cannot be given for a disk of type "+typ+".")
		case p.old != nil && typ == "pd-extreme":
			return core.Invalid(field, value, "It can be changed only on a Hyperdisk.")
		}
	}
	if user := p.First(p.path()); user != "" && p.changed("accessMode") {
		return inUse(p.path(), user)
	}
	return nil
}

func resizeDisk(p *pendingResource, request input) error {
	p.body.CopyFrom(request.Body, "sizeGb")
	return p.body.Check(p.body.Int("sizeGb") > p.old.Int("sizeGb"), "sizeGb", fmt.Sprintf("New disk size must be larger than existing size '%d' GiB.", p.old.Int("sizeGb")))
}

// updateDisk takes the fields that "gcloud compute disks update" sends.
func updateDisk(p *pendingResource, request input) error {
	fields := maskOf(request)
	if len(fields) == 0 {
		return core.BadRequest("required", "Either paths or updateMask must name the fields to change.")
	}
	for _, field := range fields {
		switch field {
		case "sizeGb":
			if err := resizeDisk(p, request); err != nil {
				return err
			}
		case "provisionedIops", "provisionedThroughput", "accessMode", "licenses", "architecture", "guestOsFeatures":
			p.body.CopyFrom(request.Body, field)
		default:
			return core.Invalid(field, request.Body[field], "The field cannot be changed.")
		}
	}
	return nil
}
