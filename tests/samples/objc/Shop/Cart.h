@interface Cart : NSObject
+ (instancetype)empty;
- (int)total;
@end
