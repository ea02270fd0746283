// A driver for the real Appium server, in the place of UiAutomator2's. The server checks capabilities, routes and
// parameters, queues commands and times sessions out. What a command does to a phone is left to servers.py.
const {BaseDriver, errorFromW3CJsonCode} = require('appium/driver');

// The parameters that appium-uiautomator2-driver 8.7 declares for each `mobile:` command that we send.
const MOBILE = {
  activateApp: 'appId',
  broadcast: 'receiverPermission? allowBackgroundActivityStarts? user? intent? action? package? uri? mimeType? identifier? component? categories? extras? flags?',
  changePermissions: 'permissions appPackage? action? target?',
  clearApp: 'appId',
  deepLink: 'url package? waitForLaunch?',
  deleteFile: 'remotePath',
  deviceInfo: '',
  getClipboard: '',
  getConnectivity: 'services?',
  getCurrentActivity: '',
  getCurrentPackage: '',
  getNotifications: '',
  getPermissions: 'type? appPackage?',
  getUiMode: 'mode',
  installApp: 'appPath checkVersion? timeout? allowTestPackages? useSdcard? grantPermissions? replace? noIncremental?',
  installMultipleApks: 'apks options?',
  isAppInstalled: 'appId user?',
  isLocked: '',
  listDisplays: '',
  listWindows: 'filters? skipScreenshots?',
  pressKey: 'keycode metastate? flags? isLongPress? source?',
  pushFile: 'remotePath payload',
  queryAppState: 'appId',
  removeApp: 'appId timeout? keepData? skipInstallCheck?',
  replaceElementValue: 'elementId text',
  resetGeolocation: '',
  setClipboard: 'content contentType? label?',
  setConnectivity: 'wifi? data? airplaneMode?',
  setGeolocation: 'latitude longitude altitude? satellites? speed? bearing? accuracy?',
  setUiMode: 'mode value',
  startActivity: 'wait? stop? windowingMode? activityType? display? user? intent? action? package? uri? mimeType? identifier? component? categories? extras? flags?',
  statusBar: 'command component?',
  terminateApp: 'appId timeout?',
  unlock: 'key? type? strategy? timeoutMs?',
};
const ROUTES = {
  getPageSource: () => ['GET', '/source'],
  getScreenshot: () => ['GET', '/screenshot'],
  getSettings: () => ['GET', '/appium/settings'],
  updateSettings: (settings) => ['POST', '/appium/settings', {settings}],
  findElements: (using, value) => ['POST', '/elements', {using, value}],
  clear: (element) => ['POST', `/element/${element}/clear`, {}],
  performActions: (actions) => ['POST', '/actions', {actions}],
  setRotation: (x, y, z) => ['POST', '/rotation', {x, y, z}],
  getLog: (type) => ['POST', '/se/log', {type}],
};

class VirtualDriver extends BaseDriver {
  static executeMethodMap = {};

  desiredCapConstraints = {
    virtualPhones: {presence: true, isString: true},
    autoLaunch: {isBoolean: true},
    disableWindowAnimation: {isBoolean: true},
    language: {isString: true},
    locale: {isString: true},
    logcatFilterSpecs: {isArray: true},
    udid: {isString: true},
  };

  async createSession(...given) {
    const [id, caps] = await super.createSession(...given);
    const alwaysMatch = Object.fromEntries(Object.entries(caps).map(([name, value]) => [`appium:${name}`, value]));
    this.base = `${caps.virtualPhones}/session`;
    try {
      this.base += `/${(await this.ask('POST', '', {capabilities: {alwaysMatch}})).sessionId}`;
    } catch (error) {
      await super.deleteSession();
      throw error;
    }
    return [id, caps];
  }

  async deleteSession() {
    await this.ask('DELETE', '').catch(() => {});
    await super.deleteSession();
  }

  async execute(script, args) {
    return await this.executeMethod(script, args);
  }

  async ask(method, path, body) {
    const response = await fetch(this.base + path, {method, body: JSON.stringify(body)});
    const {value} = await response.json();
    if (!response.ok) throw errorFromW3CJsonCode(value.error, value.message);
    return value;
  }
}

for (const [command, route] of Object.entries(ROUTES)) {
  VirtualDriver.prototype[command] = function (...given) {
    return this.ask(...route(...given));
  };
}
for (const [name, declared] of Object.entries(MOBILE)) {
  const words = declared.split(' ').filter(Boolean);
  const required = words.filter((word) => !word.endsWith('?'));
  const optional = words.filter((word) => word.endsWith('?')).map((word) => word.slice(0, -1));
  const script = `mobile: ${name}`;
  VirtualDriver.executeMethodMap[script] = {command: script, params: {required, optional}};
  VirtualDriver.prototype[script] = function (...given) {
    const named = Object.fromEntries([...required, ...optional].map((key, place) => [key, given[place]]));
    return this.ask('POST', '/execute/sync', {script, args: [named]});
  };
}

module.exports = {VirtualDriver};
