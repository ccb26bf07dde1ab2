package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// read lists every kind, and leaves out what GCP made by itself.
func (s *Survey) read(ctx context.Context, table []*Kind) error {
	lists, failures := make([][]object, len(table)), make([]error, len(table))
	found := make([][]generic.Found, len(table))
	var reading sync.WaitGroup
	for i, k := range table {
		if k.API != "" {
			reading.Go(func() {
				found[i], failures[i] = generic.ListAll(ctx, s.client, k.Table, s.scope())
			})
		} else if k.List != "" {
			reading.Go(func() { lists[i], failures[i] = s.client.List(ctx, "projects/"+s.Project+"/"+k.List) })
		}
	}
	s.settings, _ = s.client.Get(ctx, gcp.Ref("projects/"+s.Project)) // without them, GCP's usual defaults are assumed
	reading.Wait()
	for i, k := range table {
		for _, each := range found[i] {
			s.add(k, each.Ref, each.Live)
		}
		if k.API != "" && k.Within == "" && errors.Is(failures[i], gcp.ErrDisabled) { // so the project has none
			continue
		}
		if failures[i] != nil && (i == 0 || gcp.Answered(failures[i]) == nil) {
			return fmt.Errorf("list the %s of %s: %w", k.plural(), cmp.Or(s.scope().Parent, s.Project), failures[i])
		} else if failures[i] != nil { // one API may be disabled, or one permission missing
			s.warnings = append(s.warnings, fmt.Sprintf("%s are left out: %v", k.plural(), failures[i]))
		}
		for _, live := range lists[i] {
			ref := gcp.ParseRef(fields.String(live, "selfLink"))
			if k.List == "managedZones" {
				ref = gcp.Ref("projects/"+s.Project).Child(k.List, fields.String(live, "name"))
			}
			if k.Regional == nil || *k.Regional == (ref.Region() != "") {
				s.add(k, ref, live)
			}
		}
		if k.Children != nil {
			for _, parent := range slices.Clone(s.Nodes) {
				if err := k.Children(ctx, s, k, parent); err != nil {
					return fmt.Errorf("read %s: %w", parent.Ref, err)
				}
			}
		}
	}
	return nil
}

// readOptional reads the kinds that the query asks for by their [Kind.Option].
func (s *Survey) readOptional(ctx context.Context, kinds []*Kind) error {
	readers := map[string]func(context.Context, *Kind) error{Grants: s.readGrants, Projects: s.readProjects}
	for _, k := range kinds {
		if k.Option != "" && s.Query.Parameters[k.Option] == true {
			if err := readers[k.Option](ctx, k); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Survey) add(k *Kind, ref gcp.Ref, live object) *Node {
	n := &Node{kind: k, Ref: ref, Live: live}
	s.Nodes, s.ByRef[ref] = append(s.Nodes, n), n
	if ip := fields.String(live, "address"); ip != "" {
		s.byIP[ip] = n
	}
	return n
}

// Find returns the object that a URL names, or nil.
func (s *Survey) Find(url any) *Node { return s.ByRef[s.refOf(fields.Text(url))] }

// AddressWith returns the reserved address that has an IP, or nil.
func (s *Survey) AddressWith(ip any) *Node { return s.byIP[fields.Text(ip)] }

// ReadPeerings is the [Kind.Children] of a network's peerings.
func ReadPeerings(_ context.Context, s *Survey, k *Kind, parent *Node) error {
	for _, peering := range fields.Objects(parent.Live, "peerings") {
		s.add(k, parent.Ref.Child("peerings", fields.String(peering, "name")), peering)
	}
	return nil
}

// ReadRecords is that of a zone's record sets, less those that are as they came with it.
func ReadRecords(ctx context.Context, s *Survey, k *Kind, zone *Node) error {
	if zone.Ref.Collection() != "managedZones" {
		return nil
	}
	sets, err := s.client.List(ctx, string(zone.Ref)+"/rrsets")
	for _, set := range sets {
		if !cameWith(zone.Live, set) {
			s.add(k, zone.Ref.Child("rrsets", fields.String(set, "name")+"/"+fields.String(set, "type")), set)
		}
	}
	return err
}

// usualSOA has Google's contact and timers, with any name server and serial number.
var usualSOA = lazy.Compile(` cloud-dns-hostmaster\.google\.com\. \d+ 21600 3600 259200 300$`)

func cameWith(zone, set object) bool {
	const usualTTL = 21600
	return set["name"] == zone["dnsName"] && fields.Same(set["ttl"], usualTTL) &&
		(set["type"] == "NS" && fields.Same(set["rrdatas"], zone["nameServers"]) || set["type"] == "SOA" && usualSOA.MatchString(fields.String(set, "rrdatas.0")))
}

// ReadMembers tells each VM of its groups.
func ReadMembers(ctx context.Context, s *Survey, _ *Kind, group *Node) error {
	if group.Ref.Collection() != "instanceGroups" || group.Ref.Zone() == "" || fields.IsZero(group.Live["size"]) {
		return nil
	}
	members, err := gce.Members(ctx, s.client, group.Ref)
	for member := range members {
		if vm := s.ByRef[gcp.Ref(member)]; vm != nil {
			vm.Groups = append(vm.Groups, group)
		}
	}
	return err
}

// ManagerOf returns the managed group that an instance group belongs to, or nil.
func (s *Survey) ManagerOf(group gcp.Ref) *Node {
	parent, collection, name := group.Split()
	if collection != "instanceGroups" {
		return nil
	}
	return s.ByRef[parent.Child("instanceGroupManagers", name)]
}

// OwnBootDisk returns the disk that a VM could have made from an image and will delete, or nil.
func (s *Survey) OwnBootDisk(vm *Node) *Node {
	disk := s.Find(fields.Get(vm.Live, "disks.0.source"))
	if disk == nil || fields.Get(vm.Live, "disks.0.autoDelete") != true || disk.Live["sourceImage"] == nil {
		return nil
	}
	// A VM's insert cannot say these.
	if len(fields.Pick(disk.Live, "asyncPrimaryDisk", "locationHint", "options")) > 0 || cmp.Or(fields.String(disk.Live, "physicalBlockSizeBytes"), "4096") != "4096" ||
		cmp.Or(fields.String(disk.Live, "accessMode"), "READ_WRITE_SINGLE") != "READ_WRITE_SINGLE" ||
		disk.Live["diskEncryptionKey"] != nil && fields.Get(vm.Live, "disks.0.diskEncryptionKey") == nil {
		return nil
	}
	return disk
}

// ReadEndpoints gives each network endpoint group its endpoints.
func ReadEndpoints(ctx context.Context, s *Survey, k *Kind, group *Node) error {
	if group.kind != k || fields.IsZero(group.Live["size"]) {
		return nil
	}
	members, err := gce.Endpoints(ctx, s.client, group.Ref)
	group.Endpoints = fields.Objects(members, "endpoints")
	return err
}

// ReadImage gives each disk the image that it was made from, if that can still be read.
func ReadImage(ctx context.Context, s *Survey, k *Kind, disk *Node) error {
	ref := gcp.ParseRef(fields.String(disk.Live, "sourceImage"))
	if disk.kind != k || ref == "" {
		return nil
	}
	if _, read := s.images[ref]; !read {
		s.images[ref], _ = s.client.Get(ctx, ref)
	}
	disk.Image = s.images[ref]
	return ctx.Err()
}
