- name: Serve a page with nginx
  hosts: all
  vars:
    web_root: /var/www/html
  tasks:
    - name: Install nginx
      ansible.builtin.apt:
        name: nginx
        update_cache: true
        cache_valid_time: 3600
        lock_timeout: 300 # a new VM runs its own updates first
      tags: server

    - name: Write the page
      ansible.builtin.template:
        src: index.html.j2
        dest: "{{ web_root }}/index.html"
        mode: "0644"
      register: page

    - name: Start nginx, now and at every boot
      ansible.builtin.service:
        name: nginx
        state: started
        enabled: true
      tags: server

    - name: Report the page's checksum
      cloudify_runtime_property:
        path: page.checksum
        value: "{{ page.checksum }}"
