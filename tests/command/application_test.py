"""Runs iOS applications with the `miniobjc` command, and reports in TAP.

Usage: application_test.py COMMAND [PART OF A TEST'S NAME]
"""

import plistlib
import subprocess

from desk import TIMEOUT_SECONDS, Desk, run_tests

START = """#import <UIKit/UIKit.h>
#define SAY(...) puts([NSString stringWithFormat:__VA_ARGS__].UTF8String)
int main(int count, char** words) { return UIApplicationMain(count, words, nil, nil); }
"""

STORYBOARD = """<?xml version="1.0" encoding="UTF-8"?>
<document initialViewController="nav"><scenes>
<scene><objects><navigationController id="nav" sceneMemberID="viewController">
  <navigationBar key="navigationBar" id="bar"/>
  <connections><segue destination="home" kind="relationship" id="s1"/></connections>
</navigationController></objects></scene>
<scene><objects><viewController id="home" customClass="Home" sceneMemberID="viewController">
  <view key="view" id="v"><rect key="frame" x="0.0" y="0.0" width="375" height="667"/><subviews>
    <label text="狗 &quot;%@&quot;\\??/" tag="4" id="label"><rect key="frame" x="1" y="2" width="3" height="4.5"/></label>
    <stackView id="stack"><rect key="frame" x="0" y="0" width="9" height="9"/><subviews>
      <button id="button"><state key="normal" title="Go"/><connections>
        <action selector="go:" destination="home" eventType="touchUpInside" id="a1"/>
        <segue destination="next" kind="show" identifier="on" id="s2"/>
      </connections></button>
    </subviews></stackView></subviews>
    <constraints><constraint id="c"/></constraints>
    <connections><outletCollection property="gestureRecognizers" destination="tap" id="o2"/></connections>
  </view>
  <connections><outlet property="label" destination="label" id="o1"/></connections>
</viewController>
<placeholder placeholderIdentifier="IBFirstResponder" id="first" sceneMemberID="firstResponder"/>
<tapGestureRecognizer id="tap">
  <connections><action selector="tapped" destination="home" id="a2"/></connections>
</tapGestureRecognizer></objects></scene>
<scene><objects>
  <viewController storyboardIdentifier="Next" title="next" id="next" customClass="Next" sceneMemberID="viewController"/>
</objects></scene>
</scenes></document>
"""

XIB = """<document><objects>
<placeholder placeholderIdentifier="IBFilesOwner" id="-1" customClass="Sheet">
  <connections><outlet property="view" destination="v" id="o"/></connections>
</placeholder>
<view tag="9" id="v"/>
</objects></document>
"""

CONTROLLERS = """
@interface Home : UIViewController
@property (weak) IBOutlet UILabel* label;
@end
@implementation Home
- (void)awakeFromNib { SAY(@"awake, loaded %d", self.viewLoaded); }
- (void)viewDidLoad { SAY(@"%@ %ld %@", _label.text, _label.tag, NSStringFromCGRect(_label.frame)); }
- (void)tapped { SAY(@"tapped"); }
- (IBAction)go:(UIButton*)button { SAY(@"%@", button.currentTitle); }
- (void)prepareForSegue:(UIStoryboardSegue*)segue sender:(id)sender { SAY(@"segue %@", segue.identifier); }
@end

@interface Sheet : UIViewController
@end
@implementation Sheet
@end

@interface Next : UIViewController
@end
@implementation Next
- (void)viewDidAppear:(BOOL)animated { SAY(@"%@ appeared, xib %ld", self.title, [Sheet new].view.tag); }
- (void)dealloc { SAY(@"dealloc"); }
@end

@interface Scenes : UIResponder <UIWindowSceneDelegate>
@property (nonatomic) UIWindow* window;
@end
@implementation Scenes
- (void)scene:(UIScene*)scene willConnectToSession:(id)session options:(id)options {
    SAY(@"scene with %@", self.window.rootViewController.class);
}
@end
"""


def run_built(desk: Desk, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [desk.folder / "program"],
        env=desk.environment | {f"MINIOBJC_{name}": text for name, text in variables.items()},
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )


def test_a_storyboard_gives_controllers_outlets_actions_and_segues(desk: Desk) -> None:
    scene = {"UISceneDelegateClassName": "Scenes", "UISceneStoryboardFile": "故事"}
    scenes = {"UISceneConfigurations": {"UIWindowSceneSessionRoleApplication": [scene]}}
    desk.write("app/Info.plist", plistlib.dumps({"UIApplicationSceneManifest": scenes}).decode())
    desk.write("app/Base.lproj/故事.storyboard", "\ufeff" + STORYBOARD.replace("\n", "\r\n"))
    desk.write("app/Sheet.xib", XIB)
    desk.write("app/main.m", START + CONTROLLERS)
    output, errors = desk.call("run", "--taps", "2", "--seconds", "100", "app")
    assert output.splitlines() == [
        "awake, loaded 0",
        "scene with UINavigationController",
        '狗 "%@"\\??/ 4 {{1, 2}, {3, 4.5}}',
        "tapped",
        "Go",
        "segue on",
        "next appeared, xib 9",
        "dealloc",
    ], output
    assert errors.endswith("back from Next\nminiobjc: nothing is left to do\n"), errors
    desk.write("app/Sheet.xib", XIB.replace("</objects>", ""))
    desk.refuses("Sheet.xib' is damaged at line 6", "run", "app")


def test_an_application_ends_by_itself(desk: Desk) -> None:
    desk.write(
        "main.m",
        START
        + """@interface ViewController : UIViewController
        @end
        @implementation ViewController
        - (void)touchesBegan:(NSSet*)touches withEvent:(UIEvent*)event {
            const char* work = getenv("MINIOBJC_WORK") ?: "";
            printf("tap ");
            if (*work == 'h') pause();
            [NSTimer scheduledTimerWithTimeInterval:0.05 repeats:*work == 'r' block:^(id timer) {
                printf("timer ");
            }];
        }
        @end""",
    )
    desk.call("build", "main.m", "-o", "program")
    for variables, start, reason in [
        ({"SECONDS": "100"}, "tap timer ", "nothing is left to do"),
        ({"SECONDS": "100", "TAPS": "0"}, "", "nothing is left to do"),
        ({"SECONDS": "1", "WORK": "repeat"}, "tap timer timer ", "work still to do after 1 s"),
        ({"SECONDS": "1", "WORK": "hang"}, "tap ", "main thread still busy"),
    ]:
        result = run_built(desk, **variables)
        shown = result.stdout[: len(start)] if variables.get("WORK") == "repeat" else result.stdout
        assert (result.returncode, shown) == (0, start) and reason in result.stderr, result
    result = run_built(desk, TAPS="many")
    assert result.returncode == 2 and "MINIOBJC_TAPS is 'many'" in result.stderr, result
    desk.refuses("--seconds", "run", "--seconds", "0", "main.m", status=2)
    desk.refuses("--taps", "run", "--taps", "1.5", "main.m", status=2)


def test_only_a_program_that_uses_uikit_loads_it(desk: Desk) -> None:
    for use, is_loaded in {"[NSObject new]": False, "[UIView new]": True}.items():
        desk.write("main.m", f"@import UIKit;\nint main(void) {{ return !{use}; }}")
        desk.call("build", "main.m", "-o", "program")
        assert (b"libminiobjc-uikit.so" in (desk.folder / "program").read_bytes()) == is_loaded
        assert run_built(desk).returncode == 0


if __name__ == "__main__":
    run_tests(globals())
