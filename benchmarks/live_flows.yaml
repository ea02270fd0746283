# More flows for ../shared/live, in the form of its flows.yaml. Its finger records them, and knows these selectors.
# Rules were corrected for the flows named `tuned-`. Those named `unseen-` were counted at their first run.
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
tuned-todo-clear:
  page: node_modules/todomvc/examples/knockoutjs/index.html
  steps:
    - [enter, "#new-todo", Water the ferns]
    - [enter, "#new-todo", Fix the gate]
    - [enter, "#new-todo", Fix the roof]
    - [tap, "#todo-list li:has-text('Fix the roof') .toggle"]
    - [tap, "#todo-list li:has-text('Water the ferns') .toggle"]
    - [tap, "#clear-completed"]
  done: "[...document.querySelectorAll('#todo-list label')].map(l => l.textContent).join() == 'Fix the gate'"
tuned-dashboard-password:
  page: node_modules/startbootstrap-sb-admin-2/register.html
  steps:
    - [tap, "a[href='forgot-password.html']"]
    - [type, "#exampleInputEmail", owner@example.com]
    - [tap, "a.btn-primary"]
    - [tap, "a.btn-google"]
    - [tap, "a[href='charts.html']"]
  done: "location.pathname.endsWith('charts.html')"
tuned-weui-sheet:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=half-screen-dialog]"]
    - [tap, "#showDialog1"]
    - [tap, "#js_dialog_1 button.js_close"]
    - [press, "", back]
    - [tap, "[data-id=toast]"]
  done: "location.hash == '#toast'"
tuned-admin-rename:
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
tuned-ionic-cancel:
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
tuned-flutter-tabs:
  server: flutter
  steps:
    - [tap, "role=tab[name='Profile']"]
    - [tap, "role=radio >> nth=0"]
    - [tap, "role=checkbox"]
    - [tap, "role=tab[name='Explore']"]
    - [tap, "flt-semantics[aria-label*=Nantes] [role=button]"]
  done: "document.title == 'Saved Nantes'"
tuned-todo-twins:
  page: node_modules/todomvc/examples/react/index.html
  steps:
    - [enter, "#new-todo", Order 2 chairs]
    - [enter, "#new-todo", Order 4 chairs]
    - [enter, "#new-todo", Return the chairs]
    - [tap, "#todo-list li:has-text('Order 4 chairs') .toggle"]
    - [tap, "a[href='#/active']"]
    - [tap, "#todo-list li:has-text('Return the chairs') .toggle"]
  done: "[...document.querySelectorAll('#todo-list label')].map(l => l.textContent).join() == 'Order 2 chairs'"
  bug: "document.querySelector('#todo-list li:last-child .toggle').addEventListener('click', e => { e.preventDefault(); e.stopPropagation(); document.querySelector('#todo-list li .toggle').click() }, {once: true})"
tuned-todo-all:
  page: node_modules/todomvc/examples/angularjs/index.html
  steps:
    - [enter, "#new-todo", Book a table]
    - [enter, "#new-todo", Book a taxi]
    - [tap, "#toggle-all"]
    - [tap, "#todo-list li:has-text('Book a taxi') .toggle"]
    - [tap, "a[href='#/completed']"]
    - [tap, "#clear-completed"]
    - [tap, "a[href='#/']"]
  done: "[...document.querySelectorAll('#todo-list label')].map(l => l.textContent).join() == 'Book a taxi'"
tuned-weui-switch:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=0"]
    - [tap, "[data-id=form]"]
    - [tap, "a[href='#form_switch']"]
    - [tap, "#cb"]
    - [press, "", back]
    - [tap, "a[href='#form_radio']"]
    - [tap, "label[for=x11]"]
    - [tap, ".page.form_radio #showTooltips"]
  done: "document.querySelector('#x11').checked"
  bug: "document.querySelector('.page.form_radio .weui-toast__content').textContent = '提交失败'"
tuned-weui-search:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=3"]
    - [tap, "[data-id=navbar]"]
    - [tap, "#tab3"]
    - [tap, "#tab2"]
    - [press, "", back]
    - [tap, ".js_category >> nth=4"]
    - [tap, "[data-id=searchbar]"]
    - [tap, "a[href='#searchbar_filled']"]
    - [type, "#searchText", tea]
    - [tap, "#searchCancel"]
  done: "location.hash == '#searchbar_filled' && document.querySelector('#searchInput').value == ''"
tuned-weui-message:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=msg]"]
    - [tap, "a[href='#msg_warn']"]
    - [tap, ".msg_warn .weui-msg__opr-area a"]
    - [tap, "a[href='#msg_success']"]
  done: "location.hash == '#msg_success'"
  bug: "document.querySelector('a[href=\"#msg_success\"]').href = '#msg_warn'"
tuned-weui-fields:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=0"]
    - [tap, "[data-id=slider]"]
    - [swipe, "#sliderInner", [0.5, 0.8]]
    - [press, "", back]
    - [tap, "[data-id=form]"]
    - [tap, "a[href='#form_page']"]
    - [type, "#js_input2", Buyer]
    - [type, "#js_input3", "5550100"]
    - [type, "#js_input4", 4 Quay Street]
  done: "['#js_input1', '#js_input2', '#js_input3', '#js_input4'].map(s => document.querySelector(s).value).join() == ',Buyer,5550100,4 Quay Street'"
tuned-admin-add-user:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user .addlink"]
    - [type, "#id_username", user07]
    - [type, "#id_password1", green-door-41]
    - [type, "#id_password2", green-door-41]
    - [tap, "input[name=_save]"]
    - [type, "#id_username", user70]
    - [type, "#id_password1", green-door-41]
    - [type, "#id_password2", green-door-41]
    - [tap, "input[name=_save]"]
  done: "document.querySelector('.success')?.textContent.includes('user70')"
  bug: "document.querySelector('#id_password2').value = 'other'"
tuned-admin-filter:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [tap, "#changelist-filter a[href*='is_staff__exact=1']"]
    - [tap, "#result_list a:text-is('user35')"]
    - [tap, "#id_is_active"]
    - [tap, "input[name=_save]"]
  done: "document.querySelector('.success')?.textContent.includes('user35')"
  bug: "document.querySelector('#id_username').value = 'user53'"
tuned-admin-history:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-group th a"]
    - [tap, "#result_list a:text-is('Editors')"]
    - [tap, "a.deletelink"]
    - [tap, "a.cancel-link"]
    - [tap, "a.historylink"]
    - [tap, ".breadcrumbs a >> nth=0"]
    - [tap, "#logout-form button"]
  done: "location.pathname.endsWith('/logout/')"
tuned-ionic-create:
  page: ionic.html
  steps:
    - [tap, "ion-fab-button"]
    - [type, "ion-alert input", Teacup]
    - [tap, "ion-alert button:has-text('Create')"]
    - [tap, "[data-name=Teacup] ion-item"]
    - [tap, "button:has-text('Mark as delivered')"]
    - [swipe, "[data-name=Teapot] ion-item", [0.6, 0.1]]
    - [tap, "[data-name=Teapot] ion-item-option"]
  done: "document.title == 'Archived Teapot' && document.querySelector('[data-name=Teacup] p').textContent == 'Delivered'"
  bug: "document.querySelector('[data-name=Teapot] ion-item-option').onclick = () => { document.querySelector('[data-name=Teacup]').remove(); tell('Archived Teapot') }"
tuned-ionic-back:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-select"]
    - [tap, "ion-alert button:has-text('Bicycle')"]
    - [tap, "ion-alert button:has-text('Cancel')"]
    - [swipe, "ion-range .range-slider", [0.01, 0.3]]
    - [tap, "ion-datetime .calendar-next-prev ion-button >> nth=0"]
    - [tap, "ion-datetime [data-day='2'][data-month='2']"]
    - [tap, "ion-toggle"]
    - [tap, ".apply"]
  done: "document.title.endsWith('true 3 2030-02-02')"
  bug: "document.querySelector('ion-datetime').value = '2030-02-20'"
tuned-flutter-far:
  server: flutter
  steps:
    - [tap, "flt-semantics[aria-label*=Zadar] [role=button]"]
    - [tap, "role=tab[name='My trips']"]
    - [tap, "role=tab[name='Explore']"]
    - [tap, "flt-semantics[aria-label*=Fes] [role=button]"]
    - [tap, "flt-semantics[aria-label*=Lima] [role=button]"]
    - [tap, "role=tab[name='My trips']"]
    - [tap, "flt-semantics[aria-label*=Fes] [role=button]"]
    - [tap, "role=button[name='Remove']"]
  done: "document.title == 'Removed Fes'"
tuned-flutter-change:
  server: flutter
  steps:
    - [tap, "role=tab[name='Profile']"]
    - [tap, "role=radio >> nth=1"]
    - [tap, "role=switch"]
    - [tap, "role=button[name='Update']"]
    - [type, "input[aria-label='Display name']", Rover]
    - [tap, "role=switch"]
    - [tap, "role=radio >> nth=0"]
    - [tap, "role=button[name='Update']"]
  done: "document.title == 'Rover False False Monthly'"
tuned-todo-vue:
  page: node_modules/todomvc/examples/vue/index.html
  steps:
    - [enter, "#new-todo", Pack]
    - [enter, "#new-todo", Pack the tent]
    - [enter, "#new-todo", Unpack]
    - [enter, "#new-todo", Pack]
    - [tap, "#todo-list li >> nth=3 >> .toggle"]
    - [tap, "#todo-list li >> nth=2 >> .toggle"]
    - [tap, "a[href='#/completed']"]
    - [tap, "#toggle-all"]
  done: "document.querySelectorAll('#todo-list li.completed').length == 4"
tuned-todo-many:
  page: node_modules/todomvc/examples/mithril/index.html
  steps:
    - [enter, "#new-todo", Sweep]
    - [enter, "#new-todo", Dust]
    - [enter, "#new-todo", Mop]
    - [enter, "#new-todo", Iron]
    - [enter, "#new-todo", Cook]
    - [enter, "#new-todo", Shop]
    - [enter, "#new-todo", Weed]
    - [tap, "#todo-list li:has-text('Weed') .toggle"]
    - [tap, "#todo-list li:has-text('Sweep') .toggle"]
    - [tap, "#filters a:text-is('Completed')"]
  done: "document.querySelectorAll('#todo-list li').length == 2"
tuned-dashboard-cards:
  page: node_modules/startbootstrap-sb-admin-2/index.html
  steps:
    - [tap, "#dropdownMenuLink >> nth=1"]
    - [tap, ".dropdown-menu.show a:text-is('Another action')"]
    - [tap, "a[href='tables.html']"]
    - [tap, "a[href='charts.html']"]
    - [tap, "a[data-target='#collapseUtilities']"]
    - [tap, "a[href='utilities-color.html']"]
    - [tap, "a.sidebar-brand"]
  done: "location.pathname.endsWith('index.html')"
tuned-dashboard-login:
  page: node_modules/startbootstrap-sb-admin-2/login.html
  steps:
    - [type, "#exampleInputEmail", owner@example.com]
    - [type, "#exampleInputPassword", open-sesame-7]
    - [tap, "a.btn-facebook"]
    - [tap, "#messagesDropdown"]
    - [tap, "#userDropdown"]
    - [tap, "a[data-target='#logoutModal']"]
    - [tap, "#logoutModal button.close"]
    - [tap, "#searchDropdown"]
    - [type, ".dropdown-menu.show input", invoices]
  done: "document.querySelector('.dropdown-menu.show input').value == 'invoices'"
tuned-weui-toasts:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=toast]"]
    - [tap, "#showWarnToast"]
    - [press, "", back]
    - [tap, "[data-id=dialog]"]
    - [tap, "#showIOSDialog2"]
    - [tap, "#iosDialog2 .weui-dialog__btn"]
    - [tap, "#showIOSDialog5"]
    - [tap, "#iosDialog5 .weui-dialog__btn >> nth=0"]
  done: "location.hash == '#dialog'"
tuned-weui-code:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=0"]
    - [tap, "[data-id=form]"]
    - [tap, "a[href='#form_textarea']"]
    - [type, ".form_textarea textarea", The lamp flickers]
    - [press, "", back]
    - [tap, "a[href='#form_vcode']"]
    - [type, ".form_vcode #js_input2", "482913"]
    - [tap, "#js_btn_vcode"]
  done: "document.querySelector('.form_vcode #js_input2').value == '482913'"
tuned-weui-basics:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=1"]
    - [tap, "[data-id=steps]"]
    - [tap, "a[href='#steps_horizonal']"]
    - [press, "", back]
    - [press, "", back]
    - [tap, "[data-id=grid]"]
    - [press, "", back]
    - [tap, "[data-id=article]"]
    - [press, "", back]
    - [tap, ".js_category >> nth=0"]
    - [tap, "[data-id=uploader]"]
  done: "location.hash == '#uploader'"
tuned-admin-password:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", wrong-key-1]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "a[href*=password_change]"]
    - [type, "#id_old_password", open-sesame-7]
    - [type, "#id_new_password1", green-door-41]
    - [type, "#id_new_password2", green-door-41]
    - [tap, "#content input[type=submit]"]
  done: "location.pathname.endsWith('/done/')"
tuned-admin-sort:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [enter, "#searchbar", user3]
    - [tap, "th.column-username .text a"]
    - [tap, "#action-toggle"]
    - [tap, "tr:has(a:text-is('user31')) .action-select"]
  done: "document.querySelectorAll('tr.selected').length == 9"
tuned-admin-permissions:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-group .addlink"]
    - [tap, "input[name=_save]"]
    - [type, "#id_name", Packers]
    - [type, "#id_permissions_input", session]
    - [tap, "#id_permissions_add_all"]
    - [tap, "input[name=_continue]"]
    - [tap, "a.historylink"]
  done: "location.pathname.endsWith('/history/')"
tuned-ionic-twice:
  page: ionic.html
  steps:
    - [swipe, "[data-name=Anchor] ion-item", [0.8, 0.3]]
    - [tap, "[data-name=Anchor] ion-item-option"]
    - [swipe, "[data-name=Candle] ion-item", [0.8, 0.3]]
    - [tap, "[data-name=Candle] ion-item-option"]
    - [type, "ion-searchbar input", el]
    - [tap, "ion-searchbar .searchbar-clear-button"]
    - [tap, "ion-fab-button"]
    - [tap, "ion-alert button:has-text('Cancel')"]
    - [tap, "[data-name=Oar] ion-item"]
  done: "document.querySelector('ion-action-sheet')?.header == 'Oar' && !document.querySelector('[data-name=Candle]')"
tuned-ionic-pages:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-datetime [data-day='31'][data-month='3']"]
    - [tap, "ion-toggle"]
    - [tap, "ion-toggle"]
    - [tap, "ion-range .range-slider"]
    - [type, "ion-input input", Yard 7]
    - [tap, ".apply"]
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=mail]"]
    - [tap, "[data-name=Globe] ion-item"]
  done: "document.title.endsWith('false 5 2030-03-31') && document.querySelector('ion-action-sheet')?.header == 'Globe'"
unseen-todo-ember:
  page: node_modules/todomvc/examples/emberjs/index.html
  steps:
    - [enter, "#new-todo", Renew the permit]
    - [enter, "#new-todo", "Pay $40 to the plumber"]
    - [enter, "#new-todo", Meet at 10:30]
    - [tap, "#todo-list li:has-text('Meet at') .toggle"]
    - [tap, "#filters a:text-is('Active')"]
    - [tap, "#todo-list li:has-text('plumber') .toggle"]
    - [press, "", back]
  done: "document.querySelectorAll('#todo-list li.completed').length == 2"
unseen-todo-remove:
  page: node_modules/todomvc/examples/spine/index.html
  steps:
    - [enter, "#new-todo", Feed the cat]
    - [enter, "#new-todo", Feed the fish]
    - [tap, "#todo-list li:has-text('Feed the fish') label"]
    - [tap, "#todo-list li:has-text('Feed the fish') .destroy"]
    - [enter, "#new-todo", Feed the hens]
    - [tap, "#todo-list li:has-text('Feed the cat') .toggle"]
  done: "[...document.querySelectorAll('#todo-list label')].map(l => l.textContent).join() == 'Feed the cat,Feed the hens'"
unseen-dashboard-search:
  page: node_modules/startbootstrap-sb-admin-2/tables.html
  steps:
    - [tap, "#dataTable thead th >> nth=0"]
    - [tap, "#dataTable_paginate a:text-is('3')"]
    - [type, "#dataTable_filter input", nobody]
    - [type, "#dataTable_filter input", Sidney]
    - [tap, "a[href='charts.html']"]
    - [tap, "a[data-target='#collapseTwo']"]
    - [tap, "a[href='buttons.html']"]
  done: "location.pathname.endsWith('buttons.html')"
unseen-dashboard-sidebar:
  page: node_modules/startbootstrap-sb-admin-2/cards.html
  steps:
    - [tap, "#sidebarToggleTop"]
    - [tap, "a[href='#collapseCardExample']"]
    - [tap, "a[href='#collapseCardExample']"]
    - [tap, "#messagesDropdown"]
    - [tap, "a:text-is('Read More Messages')"]
    - [tap, "#userDropdown"]
    - [tap, "a[data-target='#logoutModal']"]
    - [tap, "#logoutModal a.btn-primary"]
    - [tap, "a[href='forgot-password.html']"]
  done: "location.pathname.endsWith('forgot-password.html')"
unseen-weui-agree:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=0"]
    - [tap, "[data-id=form]"]
    - [tap, "a[href='#form_checkbox']"]
    - [tap, "label[for=s12]"]
    - [press, "", back]
    - [tap, "a[href='#form_switch']"]
    - [tap, "label[for=switchCP]"]
    - [tap, ".page.form_switch #showTooltips"]
  done: "!document.querySelector('#switchCP').checked"
unseen-weui-sheets:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=2"]
    - [tap, "[data-id=actionsheet]"]
    - [tap, "#showIOSActionSheet"]
    - [tap, "#iosActionsheetCancel"]
    - [press, "", back]
    - [tap, "[data-id=msg]"]
    - [tap, "a[href='#msg_custom_area_preview']"]
    - [press, "", back]
    - [tap, "a[href='#msg_text_primary']"]
  done: "location.hash == '#msg_text_primary'"
unseen-weui-panels:
  page: node_modules/weui/dist/example/index.html
  steps:
    - [tap, ".js_category >> nth=1"]
    - [tap, "[data-id=preview]"]
    - [press, "", back]
    - [tap, "[data-id=badge]"]
    - [press, "", back]
    - [tap, ".js_category >> nth=3"]
    - [tap, "[data-id=tabbar]"]
    - [tap, ".weui-tabbar__item >> nth=3"]
  done: "document.querySelectorAll('.weui-tabbar__item')[3].classList.contains('weui-bar__item_on')"
unseen-admin-remove-user:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user .changelink"]
    - [tap, "#result_list a:text-is('user12')"]
    - [tap, "a.deletelink"]
    - [tap, "#content input[type=submit]"]
  done: "document.querySelector('.success')?.textContent.includes('user12')"
unseen-admin-email:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-user th a"]
    - [tap, "#changelist-filter a[href*='is_superuser__exact=0']"]
    - [tap, "#result_list a:text-is('user02')"]
    - [type, "#id_last_name", Buyer]
    - [type, "#id_email", buyer@example.org]
    - [tap, "#id_is_superuser"]
    - [tap, "input[name=_save]"]
  done: "document.querySelector('.success')?.textContent.includes('user02')"
unseen-admin-recent:
  server: admin
  profiles: [german, arabic]
  steps:
    - [type, "#id_username", admin]
    - [enter, "#id_password", open-sesame-7]
    - [tap, "#content .model-group .addlink"]
    - [type, "#id_name", Drivers]
    - [tap, "input[name=_addanother]"]
    - [type, "#id_name", Loaders]
    - [tap, "input[name=_save]"]
    - [tap, "#site-name a"]
    - [tap, "#recent-actions-module a:text-is('Drivers')"]
  done: "document.querySelector('#id_name').value == 'Drivers'"
unseen-ionic-search:
  page: ionic.html
  steps:
    - [type, "ion-searchbar input", ma]
    - [tap, "[data-name=Magnet] ion-item"]
    - [tap, "button:has-text('Mark as delivered')"]
    - [type, "ion-searchbar input", dr]
    - [swipe, "[data-name=Drum] ion-item", [0.9, 0.4]]
    - [tap, "[data-name=Drum] ion-item-option"]
  done: "document.title == 'Archived Drum'"
unseen-ionic-courier:
  page: ionic.html
  steps:
    - [tap, "ion-menu-button"]
    - [tap, "[data-page=options]"]
    - [tap, "ion-select"]
    - [tap, "ion-alert button:has-text('Van')"]
    - [tap, "ion-alert button:has-text('Bicycle')"]
    - [tap, "ion-alert button:has-text('OK')"]
    - [swipe, "ion-range .range-slider", [0.01, 0.99]]
    - [tap, "ion-datetime .calendar-next-prev ion-button >> nth=1"]
    - [tap, "ion-datetime .calendar-next-prev ion-button >> nth=1"]
    - [tap, "ion-datetime [data-day='9'][data-month='5']"]
    - [tap, ".apply"]
  done: "document.title.endsWith('Bicycle 10 2030-05-09')"
unseen-flutter-both:
  server: flutter
  steps:
    - [tap, "flt-semantics[aria-label*=Quito] [role=button]"]
    - [tap, "role=tab[name='Profile']"]
    - [type, "input[aria-label='Display name']", Quito]
    - [tap, "role=checkbox"]
    - [tap, "role=checkbox"]
    - [tap, "role=button[name='Update']"]
    - [tap, "role=tab[name='My trips']"]
    - [tap, "flt-semantics[aria-label*=Quito] [role=button]"]
    - [tap, "role=button[name='Remove']"]
  done: "document.title == 'Removed Quito'"
