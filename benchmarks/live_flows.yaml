# More flows for ../shared/live, in the form of its flows.yaml. Its finger records them, and knows these selectors.
# Faults found by the flows named `tuned-` were fixed. Those named `unseen-` were counted before any fix.
tuned-todo-undo:
  page: node_modules/todomvc/examples/backbone/index.html
  steps:
    - [enter, "#new-todo", Call the bank]
    - [enter, "#new-todo", Call the vet]
    - [tap, "#todo-list li:has-text('Call the vet') .toggle"]
    - [tap, "a[href='#/completed']"]
    - [tap, "#todo-list li:has-text('Call the vet') .toggle"]
    - [tap, "a[href='#/active']"]
  done: "location.hash == '#/active' && document.querySelectorAll('#todo-list li:not(.hidden)').length == 2"
tuned-dashboard-menu:
  page: node_modules/startbootstrap-sb-admin-2/index.html
  steps:
    - [tap, "#alertsDropdown"]
    - [tap, "#alertsDropdown"]
    - [tap, "a[data-target='#collapseTwo']"]
    - [tap, "a[href='cards.html']"]
    - [tap, "a[href='#collapseCardExample']"]
  done: "document.querySelector('#collapseCardExample').className == 'collapse'"
tuned-weui-form:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=0"]
    - [tap, "[data-id=form]"]
    - [tap, "[data-id=form_checkbox], a[href='#form_checkbox']"]
    - [tap, "label[for=s12]"]
    - [tap, "label[for=s11]"]
  done: "document.querySelector('#s12').checked && !document.querySelector('#s11').checked"
tuned-admin-delete:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-group th a"]
    - [tap, "#result_list a:text-is('Reviewers')"]
    - [tap, "a.deletelink"]
    - [tap, "#content input[type=submit]"]
  done: "document.querySelector('.success')?.textContent.includes('Reviewers')"
tuned-admin-select:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [type, "#searchbar", user1]
    - [tap, "#changelist-search input[type=submit]"]
    - [tap, "tr:has(a:text-is('user13')) .action-select"]
    - [tap, "tr:has(a:text-is('user18')) .action-select"]
  done: "[...document.querySelectorAll('tr.selected th')].map(c => c.textContent).join() == 'user13,user18'"
tuned-ionic-calendar:
  page: ionic.html
  steps:
    - [swipe, "[data-name=Quilt] ion-item", [0.7, 0.2]]
    - [tap, "[data-name=Quilt] ion-item-option"]
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-datetime .calendar-next-prev ion-button >> nth=1"]
    - [tap, "ion-datetime [data-day='22'][data-month='4']"]
    - [tap, ".apply"]
  done: "document.title.endsWith('2030-04-22') && !document.querySelector('[data-name=Quilt]')"
tuned-flutter-keep:
  server: flutter
  steps:
    - [tap, "flt-semantics[aria-label*=York] [role=button]"]
    - [tap, "flt-semantics[aria-label*=Vigo] [role=button]"]
    - [tap, "role=tab[name='My trips']"]
    - [tap, "flt-semantics[aria-label*=York] [role=button]"]
    - [tap, "role=button[name='Keep']"]
    - [tap, "flt-semantics[aria-label*=Vigo] [role=button]"]
    - [tap, "role=button[name='Remove']"]
  done: "document.title == 'Removed Vigo'"
unseen-todo-clear:
  page: node_modules/todomvc/examples/knockoutjs/index.html
  steps:
    - [enter, "#new-todo", Water the ferns]
    - [enter, "#new-todo", Fix the gate]
    - [enter, "#new-todo", Fix the roof]
    - [tap, "#todo-list li:has-text('Fix the roof') .toggle"]
    - [tap, "#todo-list li:has-text('Water the ferns') .toggle"]
    - [tap, "#clear-completed"]
  done: "[...document.querySelectorAll('#todo-list label')].map(l => l.textContent).join() == 'Fix the gate'"
unseen-dashboard-password:
  page: node_modules/startbootstrap-sb-admin-2/register.html
  steps:
    - [tap, "a[href='forgot-password.html']"]
    - [type, "#exampleInputEmail", owner@example.com]
    - [tap, "a.btn-primary"]
    - [tap, "a.btn-google"]
    - [tap, "a[href='charts.html']"]
  done: "location.pathname.endsWith('charts.html')"
unseen-weui-sheet:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=half-screen-dialog]"]
    - [tap, "#showDialog1"]
    - [tap, "#js_dialog_1 button.js_close"]
    - [press, "", back]
    - [tap, "[data-id=toast]"]
  done: "location.hash == '#toast'"
unseen-admin-rename:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [type, "#id_password", open-sesame-7]
    - [tap, "input[type=submit]"]
    - [tap, "#content .model-group th a"]
    - [tap, "#result_list a:text-is('Support')"]
    - [type, "#id_name", Helpdesk]
    - [tap, "input[name=_addanother]"]
  done: "document.querySelector('.success')?.textContent.includes('Helpdesk')"
unseen-ionic-cancel:
  page: ionic.html
  steps:
    - [tap, "[data-name=Pillow] ion-item"]
    - [tap, "button:has-text('Cancel')"]
    - [tap, "[data-name=Basket] ion-item"]
    - [tap, "button:has-text('Mark as delivered')"]
    - [type, "ion-searchbar input", ak]
    - [tap, "[data-name=Rake] ion-item"]
    - [tap, "button:has-text('Mark as delivered')"]
  done: "document.title == 'Delivered Rake' && document.querySelector('[data-name=Basket] p').textContent == 'Delivered'"
unseen-flutter-tabs:
  server: flutter
  steps:
    - [tap, "role=tab[name='Profile']"]
    - [tap, "role=radio >> nth=0"]
    - [tap, "role=checkbox"]
    - [tap, "role=tab[name='Explore']"]
    - [tap, "flt-semantics[aria-label*=Nantes] [role=button]"]
  done: "document.title == 'Saved Nantes'"
