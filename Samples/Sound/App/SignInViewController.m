#import "Shop.h"

@implementation SignInViewController {
    UITextField *_emailField;
    UITextField *_passwordField;
}

- (void)viewDidLoad {
    [super viewDidLoad];
    UITextField *email = [[UITextField alloc] initWithFrame:CGRectMake(20, 120, 280, 44)];
    email.placeholder = @"Email";
    email.autocorrectionType = UITextAutocorrectionTypeNo;
    email.spellCheckingType = UITextSpellCheckingTypeNo;
    [self.view addSubview:email];
    _emailField = email;

    UITextField *password = [[UITextField alloc] initWithFrame:CGRectMake(20, 180, 280, 44)];
    password.placeholder = @"Password";
    password.secureTextEntry = YES;
    password.autocorrectionType = UITextAutocorrectionTypeNo;
    password.spellCheckingType = UITextSpellCheckingTypeNo;
    [password addTarget:self action:@selector(submit) forControlEvents:UIControlEventEditingDidEndOnExit];
    [self.view addSubview:password];
    _passwordField = password;

    if (VaultRead(@"session")) [self presentViewController:[StorefrontViewController new] animated:YES completion:nil];
}

- (void)submit {
    os_log_info(OS_LOG_DEFAULT, "Signing in");
    [NSUserDefaults.standardUserDefaults setBool:YES forKey:@"hasSeenWelcome"];
    [Session.shared signIn:_emailField.text password:_passwordField.text];
    [self presentViewController:[AccountScreen make] animated:YES completion:nil];
}

@end
