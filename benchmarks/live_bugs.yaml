# More seeded bugs for ../shared/live, in the form of its flows.yaml. `bug` runs just before the last tap.
todo-ticks-the-neighbour:
  page: node_modules/todomvc/examples/vanillajs/index.html
  steps:
    - [enter, "#new-todo", Sweep the yard]
    - [enter, "#new-todo", Sweep the hall]
    - [enter, "#new-todo", Post the card]
    - [tap, "#todo-list li:has-text('Sweep the hall') .toggle"]
  done: "document.querySelector('.completed label').textContent == 'Sweep the hall'"
  bug: "document.addEventListener('click', e => { e.preventDefault(); e.stopPropagation(); setTimeout(() => document.querySelector('#todo-list .toggle').click()) }, {capture: true, once: true})"
todo-count-is-stale:
  page: node_modules/todomvc/examples/vanillajs/index.html
  steps:
    - [enter, "#new-todo", Sweep the yard]
    - [enter, "#new-todo", Post the card]
    - [enter, "#new-todo", Oil the chain]
    - [tap, "#todo-list li:has-text('Post the card') .toggle"]
  done: "document.querySelector('#todo-count strong').textContent == '2'"
  bug: "document.addEventListener('click', () => setTimeout(() => document.querySelector('#todo-count strong').textContent = '3'))"
todo-filter-keeps-a-row:
  page: node_modules/todomvc/examples/vanillajs/index.html
  steps:
    - [enter, "#new-todo", Sweep the yard]
    - [enter, "#new-todo", Post the card]
    - [enter, "#new-todo", Oil the chain]
    - [tap, "#todo-list li:has-text('Post the card') .toggle"]
    - [tap, "a[href='#/completed']"]
  done: "document.querySelectorAll('#todo-list li').length == 1"
  bug: "(row => addEventListener('hashchange', () => document.querySelector('#todo-list').append(row)))(document.querySelector('#todo-list li').cloneNode(true))"
dashboard-opens-another-page:
  page: node_modules/startbootstrap-sb-admin-2/login.html
  steps:
    - [tap, "a[href='forgot-password.html']"]
    - [tap, "a[href='login.html'].small"]
  done: "location.pathname.endsWith('login.html')"
  bug: "document.querySelector('a.small[href*=login]').onclick = () => { location = 'register.html'; return false }"
dashboard-sorts-another-column:
  page: node_modules/startbootstrap-sb-admin-2/tables.html
  steps:
    - [type, "#dataTable_filter input", Tokyo]
    - [tap, "#dataTable thead th >> nth=0"]
  done: "document.querySelector('#dataTable thead th').className.includes('desc')"
  bug: "$('#dataTable thead th').first().off('click').on('click', () => $('#dataTable').DataTable().order([3, 'asc']).draw())"
weui-asks-another-question:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=dialog]"]
    - [tap, "#showIOSDialog1"]
  done: "getComputedStyle(document.querySelector('#iosDialog1')).display != 'none'"
  bug: "document.querySelector('#iosDialog1 .weui-dialog__bd').textContent = '网络异常，请稍后再试'"
weui-opens-the-next-entry:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=actionsheet]"]
  done: "location.hash == '#actionsheet'"
  bug: "document.querySelector('[data-id=actionsheet]').dataset.id = 'toast'"
admin-opens-another-user:
  server: admin
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [tap, "#result_list a:text-is('user02')"]
  done: "document.querySelector('#id_username').value == 'user02'"
  bug: "document.querySelectorAll('#result_list tbody th a').forEach(a => a.href = '/admin/auth/user/5/change/')"
admin-drops-a-field:
  server: admin
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-group th a"]
    - [tap, "#result_list a:text-is('Support')"]
    - [type, "#id_name", Second line]
    - [tap, "input[name=_save]"]
  done: "document.querySelector('.success')?.textContent.includes('Second line')"
  bug: "document.querySelector('#id_name').value = 'Second'"
admin-finds-other-users:
  server: admin
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [type, "#searchbar", user3]
    - [tap, "#changelist-search input[type=submit]"]
  done: "location.search == '?q=user3'"
  bug: "document.querySelector('#changelist-search').insertAdjacentHTML('beforeend', '<input type=hidden name=is_staff__exact value=1>')"
ionic-delivers-another-row:
  page: ionic.html
  steps:
    - [tap, "[data-name=Candle] ion-item"]
    - [tap, "button:has-text('Mark as delivered')"]
  done: "document.querySelector('[data-name=Candle] p').textContent == 'Delivered'"
  bug: "document.querySelector('ion-action-sheet').buttons[0].handler = () => { one('[data-name=Drum] p').textContent = 'Delivered'; tell('Delivered Candle') }"
ionic-says-so-and-does-not:
  page: ionic.html
  steps:
    - [tap, "[data-name=Easel] ion-item"]
    - [tap, "button:has-text('Mark as delivered')"]
  done: "document.querySelector('[data-name=Easel] p').textContent == 'Delivered'"
  bug: "document.querySelector('ion-action-sheet').buttons[0].handler = () => tell('Delivered Easel')"
ionic-archives-two-rows:
  page: ionic.html
  steps:
    - [swipe, "[data-name=Basket] ion-item", [0.85, 0.3]]
    - [tap, "[data-name=Basket] ion-item-option"]
  done: "document.title == 'Archived Basket'"
  bug: "one('[data-name=Basket] ion-item-option').addEventListener('click', () => one('[data-name=Drum]').remove())"
ionic-cancel-delivers:
  page: ionic.html
  steps:
    - [tap, "[data-name=Anchor] ion-item"]
    - [tap, "button:has-text('Cancel')"]
  done: "document.querySelector('[data-name=Anchor] p').textContent == 'On its way'"
  bug: "one('ion-action-sheet').addEventListener('willDismiss', () => one('[data-name=Anchor] p').textContent = 'Delivered')"
ionic-shows-another-choice:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-select"]
    - [tap, "ion-alert button:has-text('Van')"]
    - [tap, "ion-alert button:has-text('OK')"]
  done: "document.querySelector('ion-select').value == 'Van'"
  bug: "one('ion-select').addEventListener('ionChange', e => e.target.value = 'Bicycle')"
ionic-applies-another-value:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [type, "ion-input input", Dock]
    - [tap, "ion-toggle"]
    - [tap, ".apply"]
  done: "document.title.startsWith('Dock true')"
  bug: "one('.apply').addEventListener('click', () => one('ion-toggle').checked = false, true)"
todo-adds-nothing-back:
  page: node_modules/todomvc/examples/vanillajs/index.html
  steps:
    - [enter, "#new-todo", Wash the car]
    - [enter, "#new-todo", Wax the car]
    - [tap, "#todo-list li:has-text('Wax the car') .toggle"]
    - [tap, "a[href='#/active']"]
    - [tap, "a[href='#/']"]
  done: "document.querySelectorAll('#todo-list li').length == 2"
  bug: "addEventListener('hashchange', () => document.querySelector('#todo-list li.completed').remove())"
todo-forgets-a-tick:
  page: node_modules/todomvc/examples/vanillajs/index.html
  steps:
    - [enter, "#new-todo", Wash the car]
    - [enter, "#new-todo", Mow the lawn]
    - [tap, "#todo-list li:has-text('Wash the car') .toggle"]
    - [tap, "#todo-list li:has-text('Mow the lawn') .toggle"]
  done: "document.querySelectorAll('#todo-list .completed').length == 2"
  bug: "document.addEventListener('click', () => document.querySelector('#todo-list .toggle').checked = false)"
dashboard-asks-to-delete:
  page: node_modules/startbootstrap-sb-admin-2/blank.html
  steps:
    - [tap, "#userDropdown"]
    - [tap, "a[data-target='#logoutModal']"]
  done: "document.querySelector('#logoutModal.show')"
  bug: "document.querySelector('#logoutModal .modal-body').textContent = 'Select Logout below if you are ready to delete your account.'"
dashboard-menu-lacks-an-entry:
  page: node_modules/startbootstrap-sb-admin-2/blank.html
  steps:
    - [tap, "#userDropdown"]
  done: "document.querySelector('.dropdown-menu.show')"
  bug: "document.querySelectorAll('[aria-labelledby=userDropdown] a')[1].remove()"
dashboard-alert-has-another-sum:
  page: node_modules/startbootstrap-sb-admin-2/blank.html
  steps:
    - [tap, "#alertsDropdown"]
  done: "document.querySelector('.dropdown-menu.show')"
  bug: "(menu => menu.innerHTML = menu.innerHTML.replace('290.29', '29.03'))(document.querySelector('[aria-labelledby=alertsDropdown]'))"
admin-deletes-another-group:
  server: admin
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-group th a"]
    - [tap, "#result_list a:text-is('Editors')"]
    - [tap, "a.deletelink"]
    - [tap, "#content input[type=submit]"]
  done: "document.querySelector('.success')?.textContent.includes('Editors')"
  bug: "document.querySelector('#content form').action = '/admin/auth/group/3/delete/'"
admin-loses-a-tick:
  server: admin
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [tap, "#result_list a:text-is('user01')"]
    - [type, "#id_first_name", Test]
    - [tap, "input[name=_continue]"]
  done: "document.querySelector('#id_first_name').value == 'Test' && document.querySelector('.success')"
  bug: "document.querySelector('#id_first_name').value = ''"
admin-refuses-the-password:
  server: admin
  steps:
    - [type, "#id_username", admin]
    - [type, "#id_password", open-sesame-7]
    - [tap, "input[type=submit]"]
  done: "document.querySelector('#content .model-user')"
  bug: "document.querySelector('#id_password').value = 'other'"
ionic-sheet-names-another-row:
  page: ionic.html
  steps:
    - [tap, "[data-name=Drum] ion-item"]
  done: "document.querySelector('ion-action-sheet')?.header == 'Drum'"
  bug: "one('[data-name=Drum] ion-item').onclick = one('[data-name=Easel] ion-item').onclick"
ionic-picks-another-day:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-datetime [data-day='12'][data-month='3']"]
  done: "document.querySelector('ion-datetime').value.startsWith('2030-03-12')"
  bug: "one('ion-datetime').addEventListener('ionChange', e => e.target.value = '2030-03-11')"
ionic-applies-another-day:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-datetime [data-day='12'][data-month='3']"]
    - [tap, ".apply"]
  done: "document.title.endsWith('2030-03-12')"
  bug: "one('.apply').addEventListener('click', () => one('ion-datetime').value = '2030-03-11', true)"
ionic-menu-opens-an-empty-page:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
  done: "!document.querySelector('[data-shows=options]').hidden"
  bug: "one('[data-shows=options]').replaceChildren()"
