package core

import "sync"

// A Planter stores copies of another cloud's objects as they are, with no check and no operation.
type Planter struct {
	*Cloud
	planted map[string]*Resource // what was last planted at each path
	done    map[string]bool
}

// NewPlanter starts a copy. Its methods run within a transaction.
func NewPlanter(c *Cloud) *Planter {
	return &Planter{Cloud: c, planted: map[string]*Resource{}, done: map[string]bool{}}
}

// Plant has put store the resource at a path, unless a client has made, changed or deleted what is there.
func (p *Planter) Plant(path string, put func() error) error {
	present := p.Lookup(path)
	if last, planted := p.planted[path]; planted && present != last || !planted && present != nil && present.Maker != BySandbox {
		return nil
	}
	if err := put(); err != nil {
		return err
	}
	p.planted[path] = p.Lookup(path)
	return nil
}

// FirstTime is true once for each subject. It keeps a fact that is no resource from undoing a client's later change.
func (p *Planter) FirstTime(subject string) bool {
	first := !p.done[subject]
	p.done[subject] = true
	return first
}

// Count tells how many resources have been planted.
func (p *Planter) Count() int { return len(p.planted) }

// realNumbers are those of the projects that have been copied. A project has one number wherever it is, so all clouds share them.
var realNumbers sync.Map

// AddProject creates a project without what a new one starts with, which the original may have deleted. The number may be empty.
func (p *Planter) AddProject(project, number string) {
	if number != "" {
		realNumbers.Store(project, number)
	}
	if p.Lookup("projects/"+project) == nil && !p.IsPublicProject(project) {
		p.Put(&Resource{Path: "projects/" + project, Maker: BySandbox})
	}
}
