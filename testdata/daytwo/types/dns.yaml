# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
DNSZone:
  object: managedZone it
  stack:
    it: {is: DNSZone, name: it, dns_name: example.com, additional_settings: {labels: {team: web}}}
  created: {dnsName: example.com., labels.team: web}
  updates:
    - {set: {additional_settings: {description: public}}, expect: {description: public}, final: true}
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
    - {set: {additional_settings: {dnssec_config: {state: "on"}}}, expect: {dnssecConfig.state: "on"}, final: true}
    - {set: {additional_settings: {dnssec_config: null}}, expect: {dnssecConfig.state: "off"}, final: true}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/it {"labels": {"team": "db"}}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/it
  users:
    www: {is: DNSRecord, resources: [192.0.2.1], links: [dns_record_contained_in_zone it]}
  replacements:
    - {set: {dns_name: example.org}, expect: {dnsName: example.org.}}

DNSZone that is private:
  object: managedZone it
  stack:
    network: {is: Network, auto_subnets: false}
    it: {is: DNSZone, name: it, dns_name: corp.example, visibility: private, networks: [default]}
  created: {privateVisibilityConfig.networks.#: 1}
  updates:
    - {set: {networks: [default, $network.selfLink]}, expect: {privateVisibilityConfig.networks.#: 2}}
  delete: none
  replacements:
    - {set: {visibility: public, networks: null}, expect: {visibility: public}}

DNSRecord:
  object: resourceRecordSet it*
  stack:
    zone: &zone {is: DNSZone, name: zone, dns_name: example.com.}
    it: {is: DNSRecord, name: it, ttl: 300, resources: ['192.0.2.1'], links: [dns_record_contained_in_zone zone]}
  created: {type: A, ttl: 300, rrdatas.0: '192.0.2.1'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['192.0.2.2']}, expect: {rrdatas.0: '192.0.2.2'}}
    - {set: {type: CNAME, resources: [www.example.net.]}, expect: {type: CNAME, rrdatas.0: www.example.net.}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./A {"ttl": 5, "rrdatas": ["192.0.2.9"]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./A
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSAAAARecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSAAAARecord, name: it, ttl: 300, resources: ['2001:DB8:0::1'], links: [dns_record_contained_in_zone zone]}
  created: {type: AAAA, ttl: 300, rrdatas.0: '2001:db8::1'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['2001:db8::2']}, expect: {rrdatas.0: '2001:db8::2'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./AAAA {"ttl": 5, "rrdatas": ["2001:db8::9"]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./AAAA
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSCAARecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSCAARecord, name: it, ttl: 300, resources: ['0 issue "pki.goog"'], links: [dns_record_contained_in_zone zone]}
  created: {type: CAA, ttl: 300, rrdatas.0: '0 issue "pki.goog"'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['0 issue "ca.example"']}, expect: {rrdatas.0: '0 issue "ca.example"'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./CAA {"ttl": 5, "rrdatas": ["0 issue \"other.example\""]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./CAA
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSCNAMERecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSCNAMERecord, name: it, ttl: 300, resources: ['a.example.net'], links: [dns_record_contained_in_zone zone]}
  created: {type: CNAME, ttl: 300, rrdatas.0: 'a.example.net.'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['b.example.net.']}, expect: {rrdatas.0: 'b.example.net.'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./CNAME {"ttl": 5, "rrdatas": ["c.example.net."]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./CNAME
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSMXRecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSMXRecord, name: it, ttl: 300, resources: ['10 mail.example.net'], links: [dns_record_contained_in_zone zone]}
  created: {type: MX, ttl: 300, rrdatas.0: '10 mail.example.net.'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['20 mx.example.net.']}, expect: {rrdatas.0: '20 mx.example.net.'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./MX {"ttl": 5, "rrdatas": ["5 other.example.net."]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./MX
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSNSRecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSNSRecord, name: it, ttl: 300, resources: ['ns1.example.net'], links: [dns_record_contained_in_zone zone]}
  created: {type: NS, ttl: 300, rrdatas.0: 'ns1.example.net.'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['ns2.example.net.']}, expect: {rrdatas.0: 'ns2.example.net.'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./NS {"ttl": 5, "rrdatas": ["ns9.example.net."]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./NS
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSSRVRecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSSRVRecord, name: it, ttl: 300, resources: ['0 5 5060 sip.example.net'], links: [dns_record_contained_in_zone zone]}
  created: {type: SRV, ttl: 300, rrdatas.0: '0 5 5060 sip.example.net.'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['0 5 5061 sip.example.net.']}, expect: {rrdatas.0: '0 5 5061 sip.example.net.'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./SRV {"ttl": 5, "rrdatas": ["0 5 1 other.example.net."]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./SRV
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}

DNSTXTRecord:
  object: resourceRecordSet it*
  stack:
    zone: *zone
    it: {is: DNSTXTRecord, name: it, ttl: 300, resources: ['v=spf1 mx -all'], links: [dns_record_contained_in_zone zone]}
  created: {type: TXT, ttl: 300, rrdatas.0: '"v=spf1 mx -all"'}
  updates:
    - {set: {ttl: 0}, expect: {ttl: 0}}
    - {set: {resources: ['"v=spf1 -all"']}, expect: {rrdatas.0: '"v=spf1 -all"'}}
  drift: ['PATCH /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./TXT {"ttl": 5, "rrdatas": ["other"]}']
  delete: DELETE /dns/v1/projects/day-two/managedZones/zone/rrsets/it.example.com./TXT
  replacements:
    - {set: {name: it-too}, expect: {name: it-too.example.com.}}
