#import "Shop.h"

@implementation SignInViewController {
    UITextField *_emailField;
    UITextField *_passwordField;
}

- (void)viewDidLoad {
    [super viewDidLoad];
    UITextField *email = [[UITextField alloc] initWithFrame:CGRectMake(20, 120, 280, 44)];
    email.placeholder = @"Email";
    [self.view addSubview:email];
    _emailField = email;

    UITextField *password = [[UITextField alloc] initWithFrame:CGRectMake(20, 180, 280, 44)];
    password.placeholder = @"Password";
    password.secureTextEntry = NO;
    password.autocorrectionType = UITextAutocorrectionTypeYes;
    [password addTarget:self action:@selector(submit) forControlEvents:UIControlEventEditingDidEndOnExit];
    [self.view addSubview:password];
    _passwordField = password;

    [Vault unlock:^{
        [self presentViewController:[StorefrontViewController new] animated:YES completion:nil];
    }];
}

- (void)submit {
    NSString *password = _passwordField.text;
    NSLog(@"Signing in %@ with password %@", _emailField.text, password);
    [NSUserDefaults.standardUserDefaults setObject:password forKey:@"userPassword"];
    [Vault storePassword:password account:_emailField.text];
    [Session.shared signIn:_emailField.text password:password];
    [self presentViewController:[AccountScreen make] animated:YES completion:nil];
}

@end
