// How this browser plays, at any table: the part of the menu that is about passing, alerts and the guide.

import { preferences, savePreferences } from "../client/storage.js";
import { allowSound, canNotify, chime } from "../table/attention.js";
import { toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, checkbox } from "../ui/widgets.js";

const PASSING = [
  [
    "delay",
    "Pass after a moment, unless I hold",
    "The moment is the same whatever you hold, so it tells nothing. Against bots, a window waits if you can play.",
  ],
  [
    "at-once",
    "Pass at once when I have nothing to play",
    "Quicker, but a tell: when you pause, the others know that you can play.",
  ],
  ["never", "Never pass for me", "Each window waits for you, until its clock runs out."],
];

export function tableSettings(scene, { draw, guide }, dialog) {
  const { passing, sound, notification, guardsClicks } = preferences();
  const save = (changes) => {
    savePreferences(changes);
    draw();
    dialog.draw();
  };
  const radio = ([value, label, help]) => {
    const onchange = () => save({ passing: value });
    const input = h("input", { type: "radio", name: "passing", checked: passing === value, onchange });
    return h("label.check", input, h("span", label, h("small", help)));
  };
  const setSound = (isOn) => {
    save({ sound: isOn });
    allowSound();
    if (isOn) chime();
  };
  const setNotification = async (isOn) => {
    const isAllowed = isOn && (await Notification.requestPermission()) === "granted";
    if (isOn && !isAllowed) toast("This browser does not let the page show notifications.", true);
    save({ notification: isAllowed });
  };
  const guideMe = () => {
    guide.restart(scene);
    dialog.close();
    draw();
  };
  return [
    scene.display.hasWindows(scene) &&
      h("fieldset", h("legend", "Windows and reactions"), PASSING.map(radio)),
    h(
      "fieldset",
      h("legend", "Your turn"),
      checkbox("Play a sound if I am in another window", Boolean(sound), setSound),
      canNotify() && checkbox("Show a notification then", Boolean(notification), setNotification),
      checkbox("Ignore a click on a button that has just replaced another", guardsClicks, (isOn) =>
        save({ guardsClicks: isOn }),
      ),
      scene.display.tip && scene.view && h(".row", button("Guide me through this hand", guideMe)),
    ),
  ];
}
